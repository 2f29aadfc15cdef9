--TEST--
strtotime() reads absolute and relative forms
--FILE--
<?php
date_default_timezone_set('Europe/Paris');
foreach (['2024-02-30', '2024-03-10T04:05:06.5Z', 'Sun, 10 Mar 2024 04:05:06 -0500', '3/4/24 5pm', '10 March', '2024W101', '20240310', '@86400.5',
    'tomorrow noon', '+1 week 2 days ago', 'last day of next month', 'second friday of january 2025', 'monday this week', '+3 weekdays',
    '12:00 America/New_York', 'nonsense', '2024-13-01', ''] as $text) {
    $time = strtotime($text, 1700000000);
    echo $text, ' => ', $time === false ? 'false' : date('D c', $time), "\n";
}
try { new DateTime('2024-01-01 25:00'); } catch (DateMalformedStringException $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
2024-02-30 => Fri 2024-03-01T00:00:00+01:00
2024-03-10T04:05:06.5Z => Sun 2024-03-10T05:05:06+01:00
Sun, 10 Mar 2024 04:05:06 -0500 => Sun 2024-03-10T10:05:06+01:00
3/4/24 5pm => Mon 2024-03-04T17:00:00+01:00
10 March => Fri 2023-03-10T00:00:00+01:00
2024W101 => Mon 2024-03-04T00:00:00+01:00
20240310 => Sun 2024-03-10T00:00:00+01:00
@86400.5 => Fri 1970-01-02T01:00:00+01:00
tomorrow noon => Wed 2023-11-15T12:00:00+01:00
+1 week 2 days ago => Sun 2023-11-05T23:13:20+01:00
last day of next month => Sun 2023-12-31T23:13:20+01:00
second friday of january 2025 => Fri 2025-01-10T00:00:00+01:00
monday this week => Mon 2023-11-13T00:00:00+01:00
+3 weekdays => Fri 2023-11-17T23:13:20+01:00
12:00 America/New_York => Tue 2023-11-14T18:00:00+01:00
nonsense => false
2024-13-01 => false
 => false
Failed to parse time string (2024-01-01 25:00) at position 11 (2): Unexpected character
