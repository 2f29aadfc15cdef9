--TEST--
A statement without end meets the time limit
--FILE--
<?php
set_time_limit(1);
(new PDO('sqlite::memory:'))->query('WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n');
--EXPECTF--

Fatal error: Maximum execution time of 1 second exceeded in %s on line %d
