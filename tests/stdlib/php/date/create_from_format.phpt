--TEST--
createFromFormat() reads by a pattern and reports what does not fit
--FILE--
<?php
foreach ([['!d/m/y g:i a', '05/11/69 7:08 PM'], ['Y z|', '2024 60'], ['U.u', '-5.25'], [DATE_RFC2822, 'Mon, 01 Jan 2024 10:00:00 +0130'],
    ['Y-m-d|+', '2023-02-29 rest'], ['Y-m-d', '2024-01'], ['H:i', '10:00 x']] as [$pattern, $text]) {
    $time = DateTimeImmutable::createFromFormat($pattern, $text);
    echo $time ? $time->format('Y-m-d H:i:s.u e') : 'false', ' ', json_encode(DateTime::getLastErrors()), "\n";
}
--EXPECT--
2069-11-05 19:08:00.000000 UTC false
2024-03-01 00:00:00.000000 UTC false
1969-12-31 23:59:55.250000 +00:00 false
2024-01-01 10:00:00.000000 +01:30 false
2023-03-01 00:00:00.000000 UTC {"warning_count":2,"warnings":{"10":"The parsed date was invalid"},"error_count":0,"errors":[]}
false {"warning_count":0,"warnings":[],"error_count":1,"errors":{"7":"Not enough data available to satisfy format"}}
false {"warning_count":0,"warnings":[],"error_count":1,"errors":{"5":"Trailing data"}}
