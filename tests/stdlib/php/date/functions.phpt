--TEST--
Timestamps to and from their parts, in the default zone and in UTC
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(date_default_timezone_set('Asia/Tokyo'), date_default_timezone_get());
show(checkdate(2, 29, 2024), checkdate(2, 29, 2023), checkdate(13, 1, 2024), checkdate(1, 1, 0));
show(mktime(1, 2, 3, 3, 1, 2024), gmmktime(1, 2, 3, 3, 1, 2024), gmmktime(25, 0, 0, 14, 0, 2023));
show(getdate(1709222523), gmdate('D, d M Y H:i:s T', 1709222523));
show(array_map(fn($letter) => idate($letter, 1709222523), str_split('dHhiLmNsUtWwYyZz')));
--EXPECT--
[true,"Asia/Tokyo"]
[true,false,false,false]
[1709222523,1709254923,1706749200]
[{"seconds":3,"minutes":2,"hours":1,"mday":1,"wday":5,"mon":3,"year":2024,"yday":60,"weekday":"Friday","month":"March","0":1709222523},"Thu, 29 Feb 2024 16:02:03 GMT"]
[[1,1,1,2,1,3,5,3,1709222523,31,9,5,2024,24,32400,60]]
