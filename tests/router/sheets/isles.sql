-- The links of examples/isles by name, and every chain of them that passes nothing twice.
CREATE VIEW leg AS
SELECT a.name AS a, b.name AS b, mode, line, km, minutes, fare
FROM routes JOIN ports a ON a.id = source JOIN ports b ON b.id = target;

CREATE VIEW near AS SELECT a, b, mode FROM leg UNION SELECT b, a, mode FROM leg;

CREATE VIEW trip AS
WITH RECURSIVE t(a, b, hops, km, minutes, fare, stops, roads, flights) AS (
  SELECT name, name, 0, 0, 0, 0, name, 0, 0 FROM ports UNION ALL
  SELECT t.a, l.b, hops + 1, t.km + l.km, t.minutes + l.minutes, t.fare + l.fare,
         stops || ' ' || l.b, roads + (mode = 'road'), flights + (mode = 'flight')
  FROM t JOIN leg l ON l.a = t.b WHERE instr(stops, l.b) = 0)
SELECT * FROM t;

-- Each stop of each trip, with the totals up to it.
CREATE VIEW stop AS
SELECT t.*, s.b AS name, s.hops AS at, s.km AS km_so_far, s.minutes AS minutes_so_far,
       s.fare AS fare_so_far
FROM trip t JOIN trip s ON instr(t.stops, s.stops) = 1;

CREATE VIEW need AS SELECT task AS a, depends_on AS b FROM dependencies;

CREATE VIEW needs AS
WITH RECURSIVE t(a, b, hops) AS (
  SELECT a, b, 1 FROM need UNION SELECT t.a, need.b, hops + 1 FROM t JOIN need ON need.a = t.b)
SELECT * FROM t;

CREATE VIEW task AS
SELECT name, (SELECT count(*) FROM need WHERE a = name) AS outs,
       (SELECT count(*) FROM need WHERE b = name) AS ins FROM tasks;

CREATE VIEW port AS
SELECT *, (SELECT count(*) FROM leg WHERE a = name) AS outs,
       (SELECT count(*) FROM leg WHERE b = name) AS ins,
       (SELECT count(DISTINCT b) FROM near WHERE a = name) AS neighbours FROM ports;

CREATE VIEW under AS
WITH RECURSIVE t(id, top, levels) AS (
  SELECT id, parent_id, 1 FROM regions UNION ALL
  SELECT t.id, parent_id, levels + 1 FROM t JOIN regions r ON r.id = top)
SELECT a.name AS a, a.kind, b.name AS b, b.kind AS b_kind, levels
FROM t JOIN regions a ON a.id = t.id JOIN regions b ON b.id = top;
