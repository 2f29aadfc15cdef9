--TEST--
The date functions do what the methods do, but warn where those throw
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
$paris = timezone_open('Europe/Paris');
$date = date_create('2020-01-31 10:00', $paris);
$week = date_interval_create_from_date_string('1 week');
$changes = ['date_modify' => ['+1 month'], 'date_add' => [$week], 'date_sub' => [new DateInterval('PT1H')],
    'date_time_set' => [25, 1], 'date_date_set' => [2021, 7, 4], 'date_isodate_set' => [2020, 53],
    'date_timestamp_set' => [86400], 'date_timezone_set' => [timezone_open('-03:30')]];
foreach ($changes as $change => $arguments) echo date_format($change($date, ...$arguments), 'c'), "\n";
show(fn () => [date_offset_get($date), date_timestamp_get($date), timezone_name_get(date_timezone_get($date))]);
show(fn () => date_interval_format(date_diff($date, date_create_immutable('1970-03-01')), '%R%a'));
show(fn () => [date_create_from_format('!Y', '1999'), date_create_immutable_from_format('Y', 'x'), date_get_last_errors()]);
show(fn () => [date_create('nonsense'), date_modify($date, 'nonsense'), timezone_open('Nowhere')]);
show(fn () => [timezone_offset_get($paris, $date), timezone_transitions_get($paris, 1585000000, 1590000000)]);
show(fn () => [timezone_location_get($paris)['country_code'], timezone_identifiers_list(DateTimeZone::PER_COUNTRY, 'FR')]);
show(fn () => preg_match('/^\d{4}\.\d+$/', timezone_version_get()));
show(fn () => [timezone_name_from_abbr('CEST'), timezone_name_from_abbr('', -18000, 0), timezone_name_from_abbr('x1')]);
show(fn () => [timezone_abbreviations_list()['jdt'], DateTimeZone::listAbbreviations()['y']]);
show(fn () => date_parse('2020-02-30 10:00:01.5 CEST next monday'));
show(fn () => date_parse_from_format('H z', '10 45'));
date_default_timezone_set('Asia/Tokyo');
show(fn () => [localtime(0), localtime(0, true)['tm_hour'], strftime('%a %e %b %T %Z', 0), gmstrftime('%F %R %z', 0)]);
--EXPECT--
2020-03-02T10:00:00+01:00
2020-03-09T10:00:00+01:00
2020-03-09T09:00:00+01:00
2020-03-10T01:01:00+01:00
2021-07-04T01:01:00+02:00
2020-12-28T01:01:00+01:00
1970-01-02T01:00:00+01:00
1970-01-01T20:30:00-03:30
[-12600,86400,"-03:30"]
"+58"
[{"date":"1999-01-01 00:00:00.000000","timezone_type":3,"timezone":"UTC"},false,{"warning_count":0,"warnings":[],"error_count":2,"errors":["A four digit year could not be found"]}]
date_modify(): Failed to parse time string (nonsense) at position 0 (n): The timezone could not be found in the database
timezone_open(): Unknown or bad timezone (Nowhere)
[false,false,false]
[3600,[{"ts":1585000000,"time":"2020-03-23T21:46:40+00:00","offset":3600,"isdst":false,"abbr":"CET"},{"ts":1585443600,"time":"2020-03-29T01:00:00+00:00","offset":7200,"isdst":true,"abbr":"CEST"}]]
["FR",["Europe/Paris"]]
1
["Europe/Berlin","America/New_York",false]
[[{"dst":true,"offset":36000,"timezone_id":"Asia/Tokyo"}],[{"dst":false,"offset":-43200,"timezone_id":null}]]
{"year":2020,"month":2,"day":30,"hour":0,"minute":0,"second":0,"fraction":0,"warning_count":1,"warnings":{"39":"The parsed date was invalid"},"error_count":0,"errors":[],"is_localtime":true,"zone_type":2,"zone":3600,"is_dst":true,"tz_abbr":"CEST","relative":{"year":0,"month":0,"day":0,"hour":0,"minute":0,"second":0,"weekday":1}}
{"year":false,"month":false,"day":false,"hour":10,"minute":0,"second":0,"fraction":0,"warning_count":0,"warnings":[],"error_count":1,"errors":{"3":"A 'day of year' can only come after a year has been found"},"is_localtime":false}
Function strftime() is deprecated since 8.1, use IntlDateFormatter::format() instead
Function gmstrftime() is deprecated since 8.1, use IntlDateFormatter::format() instead
[[0,0,9,1,0,70,4,0,0],9,"Thu  1 Jan 09:00:00 JST","1970-01-01 00:00 +0000"]
