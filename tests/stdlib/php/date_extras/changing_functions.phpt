--TEST--
The functions that change a date, and a period's own serialisation
--FILE--
<?php
$date = date_create('2021-03-14 01:30', timezone_open('America/New_York'));
$show = fn(DateTime $each) => print $each->format('c') . "\n";
$show(date_add($date, new DateInterval('PT1H')));
$show(date_sub($date, new DateInterval('P1M')));
$show(date_date_set($date, 2020, 2, 30));
$show(date_isodate_set($date, 2020, 53, 7));
$show(date_time_set($date, 25, 1, 2));
$show(date_timestamp_set($date, 86400));
$show(date_timezone_set($date, timezone_open('Asia/Tokyo')));
$period = new DatePeriod($date, new DateInterval('P1D'), 2);
$copy = (new ReflectionClass(DatePeriod::class))->newInstanceWithoutConstructor();
$copy->__unserialize($period->__serialize());
foreach ($copy as $day) $show($day);
--EXPECT--
2021-03-14T03:30:00-04:00
2021-02-14T03:30:00-05:00
2020-03-01T03:30:00-05:00
2021-01-03T03:30:00-05:00
2021-01-04T01:01:02-05:00
1970-01-01T19:00:00-05:00
1970-01-02T09:00:00+09:00
1970-01-02T09:00:00+09:00
1970-01-03T09:00:00+09:00
1970-01-04T09:00:00+09:00
