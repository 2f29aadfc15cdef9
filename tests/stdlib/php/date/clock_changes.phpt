--TEST--
Arithmetic across a skipped and a repeated hour
--FILE--
<?php
$zone = new DateTimeZone('America/New_York');
foreach (['2021-03-13 02:30', '2021-11-06 01:30'] as $text) {
    $start = new DateTimeImmutable($text, $zone);
    foreach ([$start->modify('+1 day'), $start->modify('+25 hours'), $start->add(new DateInterval('P1DT1H'))] as $end) {
        echo $end->format('c T '), $start->diff($end)->format('%R %d %h:%I %a'), "\n";
    }
}
echo json_encode($zone->getTransitions(1609459200, 1640995200)), "\n";
--EXPECT--
2021-03-14T03:30:00-04:00 EDT + 1 1:00 1
2021-03-14T03:30:00-04:00 EDT + 1 1:00 1
2021-03-14T04:30:00-04:00 EDT + 1 2:00 1
2021-11-07T01:30:00-04:00 EDT + 0 24:00 1
2021-11-07T02:30:00-05:00 EST + 1 1:00 1
2021-11-07T01:30:00-05:00 EST + 1 0:00 1
[{"ts":1609459200,"time":"2021-01-01T00:00:00+00:00","offset":-18000,"isdst":false,"abbr":"EST"},{"ts":1615705200,"time":"2021-03-14T07:00:00+00:00","offset":-14400,"isdst":true,"abbr":"EDT"},{"ts":1636264800,"time":"2021-11-07T06:00:00+00:00","offset":-18000,"isdst":false,"abbr":"EST"}]
