--TEST--
A phrase that is read again applies to each date and zone afresh
--FILE--
<?php
foreach (['Europe/Oslo', 'America/New_York', 'europe/oslo'] as $name) {
    date_default_timezone_set($name);
    foreach (['2024-03-30 02:30', '2024-11-02 01:30'] as $start) {
        $date = new DateTimeImmutable($start);
        foreach (['+1 day', 'last day of next month noon', '3pm EST'] as $phrase) {
            echo $date->modify($phrase)->format('md H:i T'), ' ', strtotime($phrase, $date->getTimestamp()), ', ';
        }
        echo $date->diff($date->modify('+1 day'))->format('%d %h'), "\n";
    }
}
var_dump(strtotime('next blursday'), strtotime('next blursday'));
--EXPECT--
0331 03:30 CEST 1711848600, 0430 12:00 CEST 1714471200, 0330 15:00 CET 1711828800, 1 1
1103 01:30 CET 1730593800, 1231 12:00 CET 1735642800, 1102 15:00 CET 1730577600, 1 0
0331 02:30 EDT 1711866600, 0430 12:00 EDT 1714492800, 0330 15:00 EDT 1711828800, 1 0
1103 01:30 EDT 1730611800, 1231 12:00 EST 1735664400, 1102 15:00 EDT 1730577600, 0 24
0331 03:30 CEST 1711848600, 0430 12:00 CEST 1714471200, 0330 15:00 CET 1711828800, 1 1
1103 01:30 CET 1730593800, 1231 12:00 CET 1735642800, 1102 15:00 CET 1730577600, 1 0
bool(false)
bool(false)
