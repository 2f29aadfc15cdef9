--TEST--
An object in a readonly property can be changed, and the property cannot
--FILE--
<?php
class Owner {
    public readonly stdClass $bag;
    public function __construct(bool $fills, public readonly ?stdClass $maybe = null, public readonly int|stdClass $either = 1) {
        if ($fills) $this->bag = (object) ['count' => 0, 'list' => []];
    }
}
$changes = [
    function (Owner $owner) { $owner->bag->count++; $owner->bag->list[] = 1; unset($owner->bag->list[5]); },
    function (Owner $owner) { $owner->maybe->name = 1; },
    function (Owner $owner) { $owner->either->name = 1; },
    function (Owner $owner) { $shared = &$owner->bag; $shared = null; },
];
foreach ($changes as $change) {
    foreach ([true, true, true, false] as $fills) {
        $owner = $fills ? new Owner(true, new stdClass(), new stdClass()) : new Owner(false);
        try {
            $change($owner);
            echo json_encode($owner), "\n";
        } catch (Error $error) {
            echo $error->getMessage(), "\n";
        }
    }
}
--EXPECT--
{"bag":{"count":1,"list":[1]},"maybe":{},"either":{}}
{"bag":{"count":1,"list":[1]},"maybe":{},"either":{}}
{"bag":{"count":1,"list":[1]},"maybe":{},"either":{}}
Typed property Owner::$bag must not be accessed before initialization
{"bag":{"count":0,"list":[]},"maybe":{"name":1},"either":{}}
{"bag":{"count":0,"list":[]},"maybe":{"name":1},"either":{}}
{"bag":{"count":0,"list":[]},"maybe":{"name":1},"either":{}}
Cannot indirectly modify readonly property Owner::$maybe
{"bag":{"count":0,"list":[]},"maybe":{},"either":{"name":1}}
{"bag":{"count":0,"list":[]},"maybe":{},"either":{"name":1}}
{"bag":{"count":0,"list":[]},"maybe":{},"either":{"name":1}}
Cannot indirectly modify readonly property Owner::$either
{"bag":{"count":0,"list":[]},"maybe":{},"either":{}}
{"bag":{"count":0,"list":[]},"maybe":{},"either":{}}
{"bag":{"count":0,"list":[]},"maybe":{},"either":{}}
Cannot indirectly modify readonly property Owner::$bag
