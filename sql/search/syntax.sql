-- The search syntax of the console, `gobble search` and `gobble tail`. See docs/console.md.
--
--   search      = alternative { ("OR" | "||") alternative }
--   alternative = term { ["AND" | "and" | "&&"] term }
--   term        = { "-" | "NOT" } [ field operator ] ( word | phrase | "(" search ")" )
--
-- Each reader takes the rest of the search, and returns what it has left of it. Within
-- `field:(...)`, the field and the operator pass down to the words. `seeks_words` tells whether any
-- word that was read has no field.

CREATE FUNCTION gobble_search.read_value(INOUT rest text, OUT token text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- Single quotes count only around a whole value, since words have apostrophes.
    single_quoted text := substring(rest FROM $re$^'((?:[^']|'(?=\w))*)'(?=[\s)]|&&|\|\||$)$re$);
BEGIN
    IF single_quoted IS NOT NULL THEN
        token := '"' || regexp_replace(single_quoted, '["\\]', '\\\&', 'g') || '"';
        rest := substr(rest, length(single_quoted) + 3);
        RETURN;
    END IF;

    token := substring(rest FROM '^(?:"(?:[^"\\]|\\.)*"|(?:(?!&&|\|\|)[^\s()"])+)');
    IF token IS NULL THEN
        PERFORM gobble_search.refuse(
            CASE WHEN rest LIKE '"%' THEN 'a quote is not closed'
                 WHEN rest = '' THEN 'the search ends where a value should follow'
                 ELSE format('a value is missing before %s', to_json(left(rest, 20))) END,
            'To search for punctuation, put it in double quotes. Within those, \" is a quote.');
    END IF;
    rest := substr(rest, length(token) + 1);
END $$;

-- Both are NULL if the term names no field. Neither 12:30 nor http://host does, and nor do the
-- words before <nil>, :8080 and ~/bin.
CREATE FUNCTION gobble_search.read_field(INOUT rest text, OUT name text, OUT operator text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    parts text[] := regexp_match(rest,
        '^("(?:[^"\\]|\\.)*"|[[:alpha:]_@](?:(?!&&|\|\|)[^\s()":=<>!~])*)'
        '(\s+(?=[!<>]?=|<>|[<>][0-9"''-]|[<>:~](?:\s|$))|)'
        '(:?[<>]=?|[!=]=|[=~]|:(?!//))(\s*)');
BEGIN
    IF parts IS NULL THEN
        RETURN;
    END IF;
    name := parts[1];
    operator := parts[3];
    rest := substr(rest, length(array_to_string(parts, '')) + 1);

    -- "error: no route" is as likely a piece of a message.
    IF operator = ':' AND parts[4] <> '' THEN
        PERFORM gobble_search.refuse(
            format('a space follows %s', to_json(left(name, 100) || ':')),
            'Write field:value without spaces. To search for it as text, put the whole term in '
            'double quotes.');
    END IF;
END $$;

-- What is an operator in other languages would be sought as a word here, and quietly find nothing.
CREATE FUNCTION gobble_search.refuse_foreign_operator(rest text) RETURNS void
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT gobble_search.refuse(format('%s %s', to_json(typed), problem),
                                advice || ' To search for it, put the text in double quotes.')
    FROM (VALUES
        ('(?i)^(or|\|)(?=[\s("]|$)', 'is not an operator', 'Write OR, in capitals.'),
        ('^(&)(?=[\s("]|$)', 'is not an operator', 'Write AND.'),
        ('^(!)(?=[[:alpha:]("])', 'is not an operator', 'Write NOT, or - before the term.'),
        -- Elsewhere it is a word, as in "not found".
        ('(?i)^(not)(?=\s*\(|\s+[\w.]+(?:[:=<>~][^\s/]|\s+[=<>]))', 'is not an operator',
         'Write NOT, in capitals.'),
        ('^([!<>=]?=|[<>])(?=[\s0-9]|$)', 'needs a field before it', 'Write it like ms > 40.')
    ) AS slip (pattern, problem, advice), substring(rest FROM pattern) AS typed
    WHERE typed IS NOT NULL;
END;

CREATE FUNCTION gobble_search.read_term(relation regclass, INOUT rest text, depth integer,
                                        field gobble_search.field, operator text, OUT term text,
                                        OUT seeks_words boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    negation text := substring(rest FROM '^(?:-(?=[^\s)-])|NOT(?=[\s("]|$)\s*)*');
    is_negated boolean := regexp_count(negation, '-|NOT') % 2 = 1;
    named record;
    token text;
BEGIN
    rest := substr(rest, length(negation) + 1);

    named := gobble_search.read_field(rest);
    IF named.name IS NOT NULL AND operator IS NOT NULL THEN
        PERFORM gobble_search.refuse(
            format('%s names a field among the values of %s',
                   to_json(left(named.name || named.operator, 100)), field.name),
            'Close the parenthesis before it. If it is a value, put it in double quotes.');
    END IF;
    IF named.name IS NOT NULL THEN
        rest := named.rest;
        field := gobble_search.find_field(relation, gobble_search.unquote(named.name));
        operator := regexp_replace(named.operator, '^[:!=](?=.)', '');
        is_negated := is_negated <> (named.operator = '!=');
    END IF;

    IF operator <> '~' AND rest ~ '^[=<>]' OR operator = '=' AND rest LIKE '~%' THEN
        PERFORM gobble_search.refuse(
            format('a value of %s begins with the operator %s', field.name, left(rest, 1)),
            'The operators are : = != < <= > >= and ~. Put such a value in double quotes.');
    END IF;
    IF named.name IS NULL THEN
        PERFORM gobble_search.refuse_foreign_operator(rest);
    END IF;

    IF rest LIKE '(%' THEN
        SELECT * INTO rest, term, seeks_words
        FROM gobble_search.read_search(relation, substr(rest, 2), depth + 1, field, operator);
        IF rest = '' THEN
            PERFORM gobble_search.refuse('a parenthesis is not closed', 'Add the ")".');
        END IF;
        rest := substr(rest, 2);
    ELSE
        SELECT * INTO rest, token FROM gobble_search.read_value(rest);
        seeks_words := operator IS NULL;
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
                                          OUT condition text, OUT seeks_words boolean)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    most_depth constant integer := 20;
    alternatives text[] := '{}';
    terms text[] := '{}';
    conjunctions constant text := '^((?:AND|and|OR)(?=[\s()"]|$)|&&|\|\|)';
    conjunction text;
    parsed record;
BEGIN
    IF depth > most_depth THEN
        PERFORM gobble_search.refuse(format('a search can be nested at most %s deep', most_depth),
            'Write it in SQL.');
    END IF;

    seeks_words := false;
    LOOP
        rest := regexp_replace(rest, '^\s+', '');
        EXIT WHEN terms <> '{}' AND rest ~ '^(\)|$)';

        conjunction := substring(rest FROM conjunctions);
        IF conjunction IS NOT NULL THEN
            rest := regexp_replace(rest, conjunctions || '\s*', '');
            IF terms = '{}' OR rest ~ '^(\)|$)' OR rest ~ conjunctions THEN
                PERFORM gobble_search.refuse(format('%s needs a term on each side', conjunction),
                    'To search for the word, put it in double quotes.');
            END IF;
        END IF;
        IF conjunction IN ('OR', '||') THEN
            alternatives := alternatives || gobble_search.combine(terms, 'AND');
            terms := '{}';
        END IF;

        parsed := gobble_search.read_term(relation, rest, depth, field, operator);
        rest := parsed.rest;
        terms := terms || parsed.term;
        seeks_words := seeks_words OR parsed.seeks_words;
    END LOOP;

    condition := CASE
        WHEN alternatives = '{}' AND depth = 0 THEN array_to_string(terms, ' AND ')
        ELSE gobble_search.combine(alternatives || gobble_search.combine(terms, 'AND'), 'OR') END;
END $$;

CREATE FUNCTION gobble_search.translate(dataset text, search text, OUT condition text,
                                        OUT seeks_words boolean)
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
        condition := 'true';
        seeks_words := false;
        RETURN;
    END IF;

    parsed := gobble_search.read_search(relation, search, 0, NULL, NULL);
    IF parsed.rest <> '' THEN
        PERFORM gobble_search.refuse('a parenthesis is closed that was not opened',
            'To search for it, put it in double quotes.');
    END IF;
    condition := parsed.condition;
    seeks_words := parsed.seeks_words;
END $$;

-- The search as a condition on the dataset's table, to which more can be added with AND.
CREATE FUNCTION gobble_search.condition(dataset text, search text) RETURNS text
LANGUAGE sql STABLE STRICT
RETURN (gobble_search.translate(dataset, search)).condition;
