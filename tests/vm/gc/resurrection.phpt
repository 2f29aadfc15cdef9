--TEST--
A destructor may rescue its cycle, and then does not run again
--FILE--
<?php
class Phoenix { public $self, $name = 'risen'; function __destruct() { echo "destructor\n"; $GLOBALS['saved'] = $this; } }
$phoenix = new Phoenix;
$phoenix->self = $phoenix;
$weak = WeakReference::create($phoenix);
unset($phoenix);
gc_collect_cycles();
echo $saved->self->name, "\n";
unset($saved);
gc_collect_cycles();
var_dump($weak->get());
--EXPECT--
destructor
risen
NULL
