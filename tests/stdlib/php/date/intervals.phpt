--TEST--
Intervals are parsed, changed, formatted and measured
--FILE--
<?php
$interval = new DateInterval('P1Y2M1W3DT4H5M6S');
$interval->d++;
echo $interval->format('%Y-%M-%D %H:%I:%S.%F %a %% %q'), "\n";
foreach ([['2024-01-31', '2024-03-01'], ['2024-03-01', '2024-01-31'], ['2023-12-31 23:00', '2025-02-28 01:00 +02:00']] as [$from, $to]) {
    echo (new DateTime($from))->diff(new DateTime($to))->format('%R %y %m %d %h %a'), "\n";
}
echo (new DateTime('2024-01-31'))->add(DateInterval::createFromDateString('last day of next month'))->format('c'), "\n";
try { new DateInterval('P1H'); } catch (DateMalformedIntervalStringException $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
01-02-11 04:05:06.000000 (unknown) % %q
+ 0 0 30 0 30
- 0 1 1 0 30
+ 1 1 27 0 424
2024-03-02T00:00:00+00:00
Unknown or bad format (P1H)
