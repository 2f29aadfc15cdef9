--TEST--
DatePeriod gives its dates, and its properties cannot be changed
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
function days(iterable $dates): array {
    $days = [];
    foreach ($dates as $date) $days[] = $date->format('m-d H:i T');
    return $days;
}
$start = new DateTimeImmutable('2021-03-27 12:00 Europe/Paris');
$day = new DateInterval('P1D');
$period = new DatePeriod($start, $day, 2);
show(fn () => days($period));
show(fn () => days(new DatePeriod($start, $day, $start->modify('+2 days'), 3)));
show(fn () => days(DatePeriod::createFromISO8601String('R1/2012-07-01T00:00:00Z/P7D')->getIterator()));
show(fn () => [$period->getStartDate(), $period->getEndDate(), $period->getDateInterval()->d, $period->getRecurrences()]);
show(fn () => days(unserialize(serialize($period))));
show(fn () => days(DatePeriod::__set_state(get_object_vars($period))));
show(fn () => $period->__wakeup());
show(fn () => $period->recurrences++);
show(function () use ($period) { unset($period->start); });
show(fn () => [isset($period->start), isset($period->end)]);
show(fn () => new DatePeriod($start, $day, 0));
show(fn () => new DatePeriod($start, $day));
show(fn () => new DatePeriod('R2/P1D'));
--EXPECT--
["03-27 12:00 CET","03-28 12:00 CEST","03-29 12:00 CEST"]
["03-28 12:00 CEST","03-29 12:00 CEST"]
["07-01 00:00 GMT+0000","07-08 00:00 GMT+0000"]
[{"date":"2021-03-27 12:00:00.000000","timezone_type":3,"timezone":"Europe/Paris"},null,1,2]
["03-27 12:00 CET","03-28 12:00 CEST","03-29 12:00 CEST"]
["03-27 12:00 CET","03-28 12:00 CEST","03-29 12:00 CEST"]
Method DatePeriod::__wakeup() is deprecated since 8.5, this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()
Error: Invalid serialization data for DatePeriod object
Error: Cannot modify readonly property DatePeriod::$recurrences
Error: Cannot unset DatePeriod::$start
[true,false]
DateMalformedPeriodStringException: DatePeriod::__construct(): Recurrence count must be greater or equal to 1 and lower than 2147483640
TypeError: DatePeriod::__construct() accepts (DateTimeInterface, DateInterval, int [, int]), or (DateTimeInterface, DateInterval, DateTime [, int]), or (string [, int]) as arguments
Calling DatePeriod::__construct(string $isostr, int $options = 0) is deprecated, use DatePeriod::createFromISO8601String() instead
DateMalformedPeriodStringException: DatePeriod::__construct(): ISO interval must contain a start date, "R2/P1D" given
