-- How the text of a cell is recognised and read. `form_of` sorts each distinct text into a form,
-- and kinds.py decides from all the forms of a column what the column is.

CREATE MACRO tidied(t) AS
    CASE WHEN t >= '!' AND t < '~' AND t[-1] BETWEEN '!' AND '~' THEN t
    WHEN regexp_full_match(t, '[－-]?[０-９][０-９．，.,]*')
        THEN translate(t, '０１２３４５６７８９．，－', '0123456789.,-')
    ELSE regexp_replace(t, '^[\s\pZ\x{200B}\x{FEFF}]+|[\s\pZ\x{200B}\x{FEFF}]+$', '', 'g') END;

-- Numbers

CREATE MACRO is_whole(t) AS regexp_full_match(t, '0|-?[1-9]\d{0,17}');

CREATE MACRO currency() AS
    '(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽₺₪฿]|\b(?:{currency codes}|kr|Kč)\b\.?|zł)';

CREATE MACRO is_number(t, body) AS
    regexp_full_match(t,
        '\(?[-+−]?(?:' || currency() || '\pZ?)?[-−(]?(?:' || body || ')\)?'
        || '(?:\pZ?(?:' || currency() || '|%))?\)?|(?:' || body || ')-')
    AND contains(t, '(') = contains(t, ')');

CREATE MACRO with_point() AS
    '(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}'
    || '|[1-9]\d{0,2}(?:[\pZ''’]\d{3})+)(?:\.\d+)?|\.\d+';

CREATE MACRO with_comma() AS
    '(?:0|[1-9]\d*|[1-9]\d{0,2}(?:\.\d{3})+|[1-9]\d{0,2}(?:[\pZ''’]\d{3})+)(?:,\d+)?';

-- 12E3 is more often a code than a number, so an exponent needs a sign or a fraction before it.
CREATE MACRO is_scientific(t) AS
    regexp_full_match(t, '[-+]?\d+(?:[.,]\d+[eE][-+]?|[eE][-+])\d{1,3}');

CREATE MACRO plain_number(t, comma) AS
    CASE WHEN is_scientific(t) THEN replace(t, ',', '.')
    ELSE CASE WHEN regexp_matches(t, '[-−(]') THEN '-' ELSE '' END
        || CASE WHEN comma THEN replace(regexp_replace(t, '[^\d,]', '', 'g'), ',', '.')
           ELSE regexp_replace(t, '\pL\.|[^\d.]', '', 'g') END
    END;

-- A bare $ or ¥ stays as it is, since several currencies use each.
CREATE MACRO unit_of(t) AS
    CASE regexp_extract(t, currency() || '|%')
    WHEN '' THEN NULL WHEN '€' THEN 'EUR' WHEN '£' THEN 'GBP' WHEN '₹' THEN 'INR'
    WHEN '₩' THEN 'KRW' WHEN 'US$' THEN 'USD'
    ELSE rtrim(regexp_extract(t, currency() || '|%'), '.') END;

-- Of a plain number: the digits that it needs before and after the point.
CREATE MACRO exponent_of(p) AS coalesce(try_cast(regexp_extract(p, '[eE](.*)', 1) AS INTEGER), 0);
CREATE MACRO whole_digits(p) AS length(regexp_extract(p, '^[-+]?0*(\d*)', 1)) + exponent_of(p);
CREATE MACRO fraction_digits(p) AS length(regexp_extract(p, '\.(\d*[1-9])', 1)) - exponent_of(p);

-- Dates

CREATE MACRO clock() AS '[\pZT,]+(\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?)\pZ?([AaPp][Mm])?$';
CREATE MACRO zone() AS '(?:Z| ?UTC| ?([-+]\d\d):?(\d\d)?)$';

CREATE MACRO iso_moment(t) AS try_cast(
    regexp_extract(t, '^.{10}(?:.\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?') AS TIMESTAMP);

CREATE MACRO minutes_east(t) AS
    CASE WHEN length(t) > 16 AND regexp_matches(t, '[-+]\d\d:?(\d\d)?$') THEN
        (abs(regexp_extract(t, zone(), 1)::INTEGER) * 60
            + coalesce(try_cast(regexp_extract(t, zone(), 2) AS INTEGER), 0))
        * CASE WHEN starts_with(regexp_extract(t, zone(), 1), '-') THEN -1 ELSE 1 END
    ELSE 0 END;

-- The date as three words, without a weekday, an ordinal's ending or the time.
CREATE MACRO date_words(t) AS trim(regexp_replace(
    regexp_replace(
        regexp_replace(lower(regexp_replace(t, clock(), '')),
            '^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(\d)(?:st|nd|rd|th)\b', '\1', 'g'),
        '\b(sep)t\b', '\1'),
    '[-/.,\pZ]+', ' ', 'g'));

-- A two-digit year below the pivot is in the 2000s.
CREATE MACRO with_century(words, pivot_year) AS
    CASE WHEN regexp_matches(words, '\d{4}') THEN words
    ELSE words[:-3] || CASE WHEN words[-2:] < pivot_year THEN '20' ELSE '19' END || words[-2:] END;

CREATE MACRO moment(t, formats, pivot_year) AS try_strptime(
    with_century(date_words(t), pivot_year) || upper(regexp_replace(
        ' ' || regexp_extract(t, clock(), 1) || regexp_extract(t, clock(), 2), '^ $', ' 0:00')),
    formats);

CREATE MACRO is_numeric_date(t) AS regexp_matches(t,
    '^(?:\d\d?/\d\d?/(?:\d\d){1,2}|\d\d?-\d\d?-\d{4}|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d)(?:$|'
    || clock() || ')');

CREATE MACRO is_spelled_date(t) AS regexp_matches(t,
    '^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|(?:[A-Za-z]+,? )?(?:'
    || '\d\d?(?:st|nd|rd|th|\.)?[- /][A-Za-z]{3,9}[- /.,]+(?:\d\d){1,2}'
    || '|[A-Za-z]{3,9}[- .]+\d\d?(?:st|nd|rd|th)?[- ,]+\d{4}))(?:$|' || clock() || ')');

-- Forms

CREATE MACRO form_of(t) AS CASE
    WHEN t = '' THEN 'blank'
    WHEN is_whole(t) THEN 'whole'
    WHEN NOT regexp_matches(t, '^(?:[^a-zA-Z]|.{0,5}$|' || currency()
        || '|[a-zA-Z]{3,9}[-,. ].*\d\d(?:\pZ?[AaPp][Mm])?$)') THEN 'text'  -- most names, quickly
    WHEN t IN ('NULL', 'N/A', 'n/a', '#N/A', '\N') THEN 'null'
    WHEN lower(t) IN ('null', 'n/a', 'na', 'n.a.', 'nan', 'nat', 'none', 'nil', '-', '--', '–', '—',
        '?', '.', '#div/0!', '#value!', '#ref!', '#name?', '#num!', '#null!', '0000-00-00',
        '0000-00-00 00:00:00') THEN 'missing'
    WHEN lower(t) IN ('true', 'false') THEN 'truth'
    WHEN NOT regexp_matches(t, '^\D{0,24}\d') OR length(t) > 400 THEN 'text'
    WHEN regexp_full_match(t, '-?(?:0\.\d+|[1-9]\d*\.(?:\d\d?|\d{4,})|[1-9]\d{3,}\.\d+)')
        THEN 'decimal'
    WHEN regexp_full_match(t, '\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?')
        THEN CASE WHEN try_cast(t AS TIMESTAMP) BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999'
            THEN 'iso' ELSE 'text' END
    WHEN regexp_full_match(t, '\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?' || zone())
        THEN CASE WHEN iso_moment(t) BETWEEN '0002-01-01' AND '9999-12-30'
            THEN 'zoned' ELSE 'text' END
    WHEN regexp_full_match(t, '-?0\d+(?:\.\d+)?|\+\d{7,}') THEN 'padded'
    WHEN is_numeric_date(t) THEN 'numeric date'
    WHEN is_spelled_date(t) THEN 'spelled date'
    WHEN is_scientific(t) THEN CASE WHEN contains(t, ',') THEN 'comma' ELSE 'point' END
    WHEN is_number(t, with_point()) THEN CASE
        WHEN NOT regexp_matches(t, '[.,]\d') THEN 'figure'
        WHEN is_number(t, with_comma()) THEN 'point or comma'
        ELSE 'point' END
    WHEN is_number(t, with_comma()) THEN 'comma'
    ELSE 'text' END;
