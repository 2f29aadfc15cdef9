<?php
// DatePeriod, the procedural date functions and date_parse().
require __DIR__ . '/timing.php';

/** Walks a period of so many days, so many times. */
function walk_period(int $days, int $times): void
{
    $start = new DateTimeImmutable('2020-01-01 Europe/Paris');
    $day = new DateInterval('P1D');
    for ($round = 0; $round < $times; ++$round) {
        foreach (new DatePeriod($start, $day, $days) as $date) {
        }
    }
}

time_case('period-small', fn () => walk_period(7, 15_000));
time_case('period-large', fn () => walk_period(5_000, 25));
time_case('procedural', function (): void {
    for ($round = 0; $round < 30_000; ++$round) {
        date_format(date_modify(date_create('2020-01-31 10:00:00'), '+1 month'), 'Y-m-d');
    }
});
time_case('parse', function (): void {
    for ($round = 0; $round < 30_000; ++$round) {
        date_parse('2020-02-03T10:11:12+01:00');
    }
});
