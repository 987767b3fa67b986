-- The search syntax of the console, `gobble search` and `gobble tail`. See docs/console.md.
--
--   search      = alternative { "OR" alternative }
--   alternative = term { ["AND"] term }
--   term        = { "-" | "NOT" } [ field operator ] ( word | phrase | "(" search ")" )
--
-- Each reader takes the rest of the search, and returns what it has left of it. Within
-- `field:(...)`, the field and the operator pass down to the words.

CREATE FUNCTION gobble_search.read_value(INOUT rest text, OUT token text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    token := substring(rest FROM '^(?:"(?:[^"\\]|\\.)*"|[^\s()"]+)');
    IF token IS NULL THEN
        PERFORM gobble_search.refuse(
            CASE WHEN rest LIKE '"%' THEN 'a quote is not closed'
                 WHEN rest = '' THEN 'the search ends where a value should follow'
                 ELSE format('a value is missing before %s', to_json(left(rest, 20))) END,
            'To search for punctuation, put it in double quotes. Within those, \" is a quote.');
    END IF;
    rest := substr(rest, length(token) + 1);
END $$;

CREATE FUNCTION gobble_search.read_term(relation regclass, INOUT rest text, depth integer,
                                        field gobble_search.field, operator text, OUT term text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    negation text := substring(rest FROM '^(?:-(?=[^\s)-])|NOT(?=[\s("]|$)\s*)*');
    is_negated boolean := regexp_count(negation, '-|NOT') % 2 = 1;
    named text[];
    token text;
BEGIN
    rest := substr(rest, length(negation) + 1);

    -- Neither 12:30 nor http://host names a field.
    named := regexp_match(rest, '^("(?:[^"\\]|\\.)*"|[[:alpha:]_@][^\s()":=<>!~]*)'
                                '(:?[<>]=?|[!=]=|[=~]|:(?!//))');
    IF named IS NOT NULL AND operator IS NOT NULL THEN
        PERFORM gobble_search.refuse(
            format('%s names a field among the values of %s',
                   to_json(left(named[1] || named[2], 100)), field.name),
            'Close the parenthesis before it. If it is a value, put it in double quotes.');
    END IF;
    IF named IS NOT NULL THEN
        rest := substr(rest, length(named[1] || named[2]) + 1);
        field := gobble_search.find_field(relation, gobble_search.unquote(named[1]));
        operator := regexp_replace(named[2], '^[:!=](?=.)', '');
        is_negated := is_negated <> (named[2] = '!=');
    END IF;

    IF operator <> '~' AND rest ~ '^[=<>]' OR operator = '=' AND rest LIKE '~%' THEN
        PERFORM gobble_search.refuse(
            format('a value of %s begins with the operator %s', field.name, left(rest, 1)),
            'The operators are : = != < <= > >= and ~. Put such a value in double quotes.');
    END IF;

    IF rest LIKE '(%' THEN
        SELECT * INTO rest, term
        FROM gobble_search.read_search(relation, substr(rest, 2), depth + 1, field, operator);
        IF rest = '' THEN
            PERFORM gobble_search.refuse('a parenthesis is not closed', 'Add the ")".');
        END IF;
        rest := substr(rest, 2);
    ELSE
        SELECT * INTO rest, token FROM gobble_search.read_value(rest);
        term := CASE WHEN operator IS NULL THEN gobble_search.word_term(relation, token)
                     ELSE gobble_search.field_term(field, operator, token) END;
    END IF;

    -- Unlike NOT, this keeps the events that lack the field.
    IF is_negated THEN
        term := format('(%s) IS NOT TRUE', term);
    END IF;
END $$;

-- Stops at the end, or at a closing parenthesis.
CREATE FUNCTION gobble_search.read_search(relation regclass, INOUT rest text, depth integer,
                                          field gobble_search.field, operator text,
                                          OUT condition text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    most_depth constant integer := 20;
    alternatives text[] := '{}';
    terms text[] := '{}';
    conjunction text;
    term text;
BEGIN
    IF depth > most_depth THEN
        PERFORM gobble_search.refuse(format('a search can be nested at most %s deep', most_depth),
            'Write it in SQL.');
    END IF;

    LOOP
        rest := regexp_replace(rest, '^\s+', '');
        EXIT WHEN terms <> '{}' AND rest ~ '^(\)|$)';

        conjunction := substring(rest FROM '^(AND|OR)(?=[\s()"]|$)');
        IF conjunction IS NOT NULL THEN
            rest := regexp_replace(rest, '^(AND|OR)\s*', '');
            IF terms = '{}' OR rest ~ '^(\)|$|(AND|OR)([\s()"]|$))' THEN
                PERFORM gobble_search.refuse(format('%s needs a term on each side', conjunction),
                    'To search for the word, put it in double quotes.');
            END IF;
        END IF;
        IF conjunction = 'OR' THEN
            alternatives := alternatives || gobble_search.combine(terms, 'AND');
            terms := '{}';
        END IF;

        SELECT * INTO rest, term FROM gobble_search.read_term(relation, rest, depth, field, operator);
        terms := terms || term;
    END LOOP;

    condition := CASE
        WHEN alternatives = '{}' AND depth = 0 THEN array_to_string(terms, ' AND ')
        ELSE gobble_search.combine(alternatives || gobble_search.combine(terms, 'AND'), 'OR') END;
END $$;

-- The search as a condition on the dataset's table, to which more can be added with AND.
CREATE FUNCTION gobble_search.condition(dataset text, search text) RETURNS text
LANGUAGE plpgsql STABLE STRICT SET jit = off AS $$
DECLARE
    most_length constant integer := 4000;
    relation regclass := gobble_search.relation(dataset);
    parsed record;
BEGIN
    IF length(search) > most_length THEN
        PERFORM gobble_search.refuse(format('a search has at most %s characters', most_length),
            'Write it in SQL.');
    END IF;
    IF search ~ '^\s*$' THEN
        RETURN 'true';
    END IF;

    parsed := gobble_search.read_search(relation, search, 0, NULL, NULL);
    IF parsed.rest <> '' THEN
        PERFORM gobble_search.refuse('a parenthesis is closed that was not opened',
            'To search for it, put it in double quotes.');
    END IF;
    RETURN parsed.condition;
END $$;
