--TEST--
Dates, zones and intervals give and take their parts and their state
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); echo "accepted\n"; } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
$paris = new DateTimeZone('Europe/Paris');
foreach ([DateTime::class, DateTimeImmutable::class] as $class) {
    $date = $class::createFromTimestamp(1719792000.25);
    $seen = function (DateTimeInterface $result) use ($date) { show($result->format('Y-m-d H:i:s.u e'), $result === $date); };
    show($date::class, $date->getTimestamp(), $date->getMicrosecond(), $date->getOffset(), $date->getTimezone()->getName());
    $seen($date->setTimezone($paris));
    $seen($date->setTime(25, 2, 3, 4));
    $seen($date->setDate(2023, 2, 30));
    $seen($date->setISODate(2021, 1, 7));
    $seen($date->sub(new DateInterval('P1M1DT1H')));
    $seen($date->setTimestamp(86400));
    $seen($date->setMicrosecond(77));
    show($date->getOffset(), $state = $date->__serialize());
    $seen($class::__set_state($state));
    $seen($class::createFromInterface($date));
    $date->__unserialize(['date' => '2000-01-02 03:04:05.000006', 'timezone_type' => 1, 'timezone' => '-02:00']);
    $seen($date);
    refused(fn() => @$date->__wakeup());
}
show(DateTime::createFromImmutable($date), DateTimeImmutable::createFromMutable(new DateTime('2001-02-03 UTC')));

show($paris->getOffset(new DateTime('2024-01-01')), $paris->getOffset(new DateTime('2024-07-01')), $paris->__serialize());
['country_code' => $country, 'latitude' => $latitude, 'longitude' => $longitude] = $paris->getLocation();
show($country, round($latitude, 1), round($longitude, 1), new DateTimeZone('+01:00')->getLocation());
$paris->__unserialize(['timezone_type' => 2, 'timezone' => 'EST']);
show($paris->getName(), DateTimeZone::__set_state(['timezone_type' => 3, 'timezone' => 'Asia/Tokyo'])->getName());
refused(fn() => @$paris->__wakeup());

$interval = new DateInterval('P1Y2M3DT4H');
show($state = $interval->__serialize(), DateInterval::__set_state(['d' => 9] + $state)->format('%y %m %d %h'));
$interval->__unserialize(['invert' => 1] + $state);
show($interval->format('%R%y'), @$interval->__wakeup());
--EXPECT--
["DateTime",1719792000,250000,0,"+00:00"]
["2024-07-01 02:00:00.250000 Europe/Paris",true]
["2024-07-02 01:02:03.000004 Europe/Paris",true]
["2023-03-02 01:02:03.000004 Europe/Paris",true]
["2021-01-10 01:02:03.000004 Europe/Paris",true]
["2020-12-09 00:02:03.000004 Europe/Paris",true]
["1970-01-02 01:00:00.000000 Europe/Paris",true]
["1970-01-02 01:00:00.000077 Europe/Paris",true]
[3600,{"date":"1970-01-02 01:00:00.000077","timezone_type":3,"timezone":"Europe/Paris"}]
["1970-01-02 01:00:00.000077 Europe/Paris",false]
["1970-01-02 01:00:00.000077 Europe/Paris",false]
["2000-01-02 03:04:05.000006 -02:00",true]
Error: Invalid serialization data for DateTime object
["DateTimeImmutable",1719792000,250000,0,"+00:00"]
["2024-07-01 02:00:00.250000 Europe/Paris",false]
["2024-07-02 01:02:03.000004 +00:00",false]
["2023-03-02 00:00:00.250000 +00:00",false]
["2021-01-10 00:00:00.250000 +00:00",false]
["2024-05-30 23:00:00.250000 +00:00",false]
["1970-01-02 00:00:00.000000 +00:00",false]
["2024-07-01 00:00:00.000077 +00:00",false]
[0,{"date":"2024-07-01 00:00:00.250000","timezone_type":1,"timezone":"+00:00"}]
["2024-07-01 00:00:00.250000 +00:00",false]
["2024-07-01 00:00:00.250000 +00:00",false]
["2000-01-02 03:04:05.000006 -02:00",true]
Error: Invalid serialization data for DateTimeImmutable object
[{"date":"2000-01-02 03:04:05.000006","timezone_type":1,"timezone":"-02:00"},{"date":"2001-02-03 00:00:00.000000","timezone_type":3,"timezone":"UTC"}]
[3600,7200,{"timezone_type":3,"timezone":"Europe/Paris"}]
["FR",48.9,2.3,false]
["EST","Asia/Tokyo"]
Error: Invalid serialization data for DateTimeZone object
[{"y":1,"m":2,"d":3,"h":4,"i":0,"s":0,"f":0.0,"invert":0,"days":false,"from_string":false},"1 2 9 4"]
["-1",null]
