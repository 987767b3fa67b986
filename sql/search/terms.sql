-- What each term of a search becomes in SQL. syntax.sql finds the terms.
--
-- The forms are chosen to be pushed down, and to prune. Whatever the user typed is quoted by
-- format's %L, unless it has been matched as a number.

CREATE FUNCTION gobble_search.refuse(problem text, hint text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    RAISE syntax_error USING MESSAGE = problem, HINT = hint;
END $$;

CREATE FUNCTION gobble_search.unquote(token text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN token LIKE '"%'
            THEN regexp_replace(substr(token, 2, length(token) - 2), '\\(["\\])', '\1', 'g')
            ELSE token END;

-- For LIKE. Outside quotes, * stands for anything.
CREATE FUNCTION gobble_search.pattern(token text, is_in_json boolean) RETURNS text
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT CASE WHEN token LIKE '"%' THEN escaped ELSE regexp_replace(escaped, '\*+', '%', 'g') END
    FROM gobble_search.unquote(token) AS value,
         regexp_replace(CASE WHEN is_in_json THEN left(substr(to_json(value)::text, 2), -1)
                             ELSE value END, '[\\%_]', '\\\&', 'g') AS escaped;
END;

-- Joins conditions by AND or OR, into one that can stand beside any other.
CREATE FUNCTION gobble_search.combine(conditions text[], conjunction text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE cardinality(conditions) WHEN 1 THEN conditions[1]
            ELSE '(' || array_to_string(conditions, ' ' || conjunction || ' ') || ')' END;

-- JSON is searched as its text, in which quotes, backslashes and control characters are escaped.
CREATE FUNCTION gobble_search.contains(field gobble_search.field, token text) RETURNS text
LANGUAGE sql STABLE
RETURN format(CASE WHEN (field).type <> 'jsonb' THEN '%s ILIKE %L'
                   WHEN (field).expression LIKE 'raw -> %' THEN '(%s)::text ILIKE %L'
                   ELSE '%s::text ILIKE %L' END,
              (field).expression,
              '%' || gobble_search.pattern(token, (field).type = 'jsonb') || '%');

-- A word or a phrase that names no field is sought in the message, and in the other columns of an
-- event that has none. Spans have a message only when they fail, so all their text is searched.
-- Looking into JSON is not pushed down, and is done only where there are no messages and no spans.
CREATE FUNCTION gobble_search.word_term(relation regclass, token text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    columns gobble_search.field[] := ARRAY(SELECT gobble_search.columns(relation));
    has_spans boolean := EXISTS (SELECT FROM unnest(columns) AS c WHERE c.name = 'parent_span_id');
    places text[];
    lacks_message text;
    others text[];
BEGIN
    SELECT array_agg(gobble_search.contains(c, token)), string_agg(c.expression || ' IS NULL', ' AND ')
    INTO places, lacks_message
    FROM unnest(columns) AS c
    WHERE c.role = 'message' AND NOT has_spans;

    SELECT array_agg(gobble_search.contains(c, token)) INTO others
    FROM unnest(columns) AS c
    WHERE c.type = 'text' AND (has_spans OR c.role IS DISTINCT FROM 'message')
       OR c.type = 'jsonb' AND c.name <> 'raw' AND places IS NULL AND NOT has_spans;

    IF places IS NULL THEN
        RETURN coalesce(gobble_search.combine(others, 'OR'),
                        gobble_search.contains(gobble_search.find_field(relation, 'raw'), token));
    END IF;
    IF others IS NOT NULL THEN
        places := places || format('%s AND %s', lacks_message, gobble_search.combine(others, 'OR'));
    END IF;
    IF token ~* '^[0-9a-f-]{16,}$'
       AND EXISTS (SELECT FROM unnest(columns) AS c WHERE c.name = 'trace_id' AND c.type = 'text') THEN
        places := places || format('trace_id IN (%L, %L)', lower(token), upper(token));
    END IF;
    RETURN gobble_search.combine(places, 'OR');
END $$;

-- A time as PostgreSQL reads it, or such as 15m for that long ago.
CREATE FUNCTION gobble_search.time_value(value text) RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    IF value ~ '^[0-9]{1,4}(\.[0-9]+)? ?([smhdwy]|(second|minute|hour|day|week|year)s?)$' THEN
        RETURN format('now() - interval %L', value);
    END IF;
    IF NOT pg_input_is_valid(value, 'timestamptz') THEN
        PERFORM gobble_search.refuse(format('%s is not a time', to_json(left(value, 100))),
            'Give one like 2026-01-05T12:00Z, or how long ago, like 15m, 2h or 7d.');
    END IF;
    RETURN quote_literal(value);
END $$;

CREATE FUNCTION gobble_search.is_number(value text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN value ~ '^-?[0-9]{1,100}(\.[0-9]{1,100})?([eE]-?[0-9]{1,2})?$';

-- Text is compared as a number if the value is one. The guard keeps other text from failing.
CREATE FUNCTION gobble_search.text_term(field gobble_search.field, operator text, token text)
RETURNS text
LANGUAGE sql STABLE
RETURN CASE
    WHEN operator = ':' AND (field).role = 'message'
        THEN gobble_search.contains(field, token)
    WHEN operator = ':' AND token ~ '^[a-z]+$'
        THEN format('%s IN (%L, %L, %L)', (field).expression, token, upper(token COLLATE "C"),
                    initcap(token COLLATE "C"))
    WHEN operator IN (':', '=')
        THEN format('%s = %L', (field).expression, gobble_search.unquote(token))
    WHEN NOT gobble_search.is_number(token)
        THEN format('%s %s %L', (field).expression, operator, gobble_search.unquote(token))
    WHEN (field).type = 'digits'
        THEN format('(%s)::float8 %s %s', (field).expression, operator, token)
    ELSE format('CASE WHEN %1$s ~ %2$L THEN (%1$s)::numeric END %3$s %4$s',
                (field).expression, '^-?[0-9]+([.][0-9]+)?$', operator, token)
END;

-- The value as a literal of a column that is neither text nor JSON.
CREATE FUNCTION gobble_search.typed_value(field gobble_search.field, value text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF field.type = 'timestamp with time zone' THEN
        RETURN gobble_search.time_value(value);
    END IF;
    IF field.type = 'boolean' AND lower(value) NOT IN ('true', 'false') THEN
        PERFORM gobble_search.refuse(
            format('the field %s is true or false, not %s', field.name, to_json(value)),
            format('To find other values that were sent, write raw.%s.', field.name));
    END IF;
    IF field.type <> 'boolean' AND NOT gobble_search.is_number(value) THEN
        PERFORM gobble_search.refuse(
            format('the field %s holds numbers, and %s is not one', field.name, to_json(value)),
            format('To find other values that were sent, write raw.%s.', field.name));
    END IF;
    RETURN lower(value);
END $$;

-- The operator is one of : = < <= > >= ~.
CREATE FUNCTION gobble_search.field_term(field gobble_search.field, operator text, token text)
RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    value text := gobble_search.unquote(token);
    is_text boolean := field.type IN ('text', 'digits');
    as_text text := format(CASE WHEN is_text THEN '%s' ELSE '(%s)::text' END, field.expression);
BEGIN
    CASE
    WHEN operator = ':' AND token = '*' THEN
        RETURN field.expression || ' IS NOT NULL';
    WHEN operator = '~' THEN
        RETURN format('%s ~ %L', as_text, value);
    WHEN operator = ':' AND field.type = 'jsonb' THEN
        RETURN gobble_search.contains(field, token);
    WHEN operator = ':' AND token ~ '^[^"]*\*' AND token NOT LIKE '"%'
         AND field.role IS DISTINCT FROM 'message' THEN
        RETURN format('%s ILIKE %L', as_text, gobble_search.pattern(token, false));
    WHEN is_text THEN
        RETURN gobble_search.text_term(field, operator, token);
    WHEN operator = '=' AND field.type = 'jsonb' THEN
        RETURN format('%s @> %L', field.expression,
                      CASE WHEN token ~ '^(-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false)$' THEN token
                           ELSE to_json(value)::text END);
    WHEN field.type = 'jsonb' THEN
        PERFORM gobble_search.refuse(
            format('the field %s holds arrays or objects, which have no order', field.name),
            format('Name a field within it, as in %s.NAME.', field.name));
    ELSE
        RETURN format('%s %s %s', field.expression, replace(operator, ':', '='),
                      gobble_search.typed_value(field, value));
    END CASE;
END $$;
