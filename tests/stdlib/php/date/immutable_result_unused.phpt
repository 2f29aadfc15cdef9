--TEST--
Dropping the result of a DateTimeImmutable change is reported
--FILE--
<?php
$date = new DateTimeImmutable('2020-01-01');
$date->modify('+1 day');
(void) $date->modify('+1 day');
(new DateTime)->modify('+1 day');
--EXPECTF--
Warning: The return value of method DateTimeImmutable::modify() should either be used or intentionally ignored by casting it as (void), as DateTimeImmutable::modify() does not modify the object itself in %s on line 3
