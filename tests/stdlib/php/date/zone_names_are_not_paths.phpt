--TEST--
Only the database's names are zones
--FILE--
<?php
foreach (['Europe/Lisbon', 'cest', '+0545', '../zoneinfo/UTC', '/etc/localtime', 'zone.tab'] as $name) {
    try { echo json_encode(new DateTimeZone($name)), "\n"; } catch (DateInvalidTimeZoneException $e) { echo $e->getMessage(), "\n"; }
}
echo implode(' ', DateTimeZone::listIdentifiers(DateTimeZone::PER_COUNTRY, 'NZ')), "\n";
--EXPECT--
{"timezone_type":3,"timezone":"Europe\/Lisbon"}
{"timezone_type":2,"timezone":"CEST"}
{"timezone_type":1,"timezone":"+05:45"}
DateTimeZone::__construct(): Unknown or bad timezone (../zoneinfo/UTC)
DateTimeZone::__construct(): Unknown or bad timezone (/etc/localtime)
DateTimeZone::__construct(): Unknown or bad timezone (zone.tab)
Pacific/Auckland Pacific/Chatham
