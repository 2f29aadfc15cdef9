--TEST--
Which objects get their destructor when their constructor fails or never runs
--FILE--
<?php
ini_set('zend.exception_ignore_args', 1);
class Bare { function __destruct() { echo 'destroyed '; } }
class Hidden extends Bare { private function __construct() {} }
class Throwing { function __destruct() { throw new Exception; } }
class FailsLast extends Bare { function __construct() { $local = new Throwing; } }
class Yielding extends Bare { function __construct() { yield; } }
class BadClone extends Bare { function __clone() { throw new Exception; } }
class BadWakeup extends Bare { function __wakeup() { throw new Exception; } }
function fail() { throw new Exception; }
$cases = [
    'argument throws' => fn () => new Bare(fail()),
    'unknown name' => fn () => new Bare(name: 1),
    'spare arguments' => fn () => new Bare(1, ...[2]),
    'generator dropped' => fn () => (fn () => new Bare(yield))()->current(),
    'private' => fn () => new Hidden,
    'local throws' => fn () => new FailsLast,
    'generator constructor' => fn () => print get_class(new Yielding) . ' ',
    'clone throws' => fn () => clone new BadClone,
    'wakeup throws' => fn () => unserialize('O:9:"BadWakeup":0:{}'),
    'reflection, private' => fn () => new ReflectionClass('Hidden')->newInstance(),
    'reflection, bare' => fn () => new ReflectionClass('Hidden')->newInstanceWithoutConstructor(),
];
foreach ($cases as $name => $case) {
    echo "$name: ";
    for ($i = 0; $i < 3; $i++) {
        try { $case(); } catch (Throwable) { echo 'threw '; }
    }
    echo ".\n";
}
?>
--EXPECT--
argument throws: threw threw threw .
unknown name: threw threw threw .
spare arguments: destroyed destroyed destroyed .
generator dropped: .
private: threw threw threw .
local throws: threw threw threw .
generator constructor: destroyed Yielding destroyed Yielding destroyed Yielding .
clone throws: destroyed destroyed threw destroyed destroyed threw destroyed destroyed threw .
wakeup throws: threw threw threw .
reflection, private: destroyed threw destroyed threw destroyed threw .
reflection, bare: destroyed destroyed destroyed .
