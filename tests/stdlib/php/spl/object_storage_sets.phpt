--TEST--
An object storage is a set and a map, in order of insertion
--FILE--
<?php
[$a, $b, $c] = [new stdClass, new stdClass, new stdClass];
$storage = new SplObjectStorage;
$storage[$c] = 'c'; $storage[$a] = 'a'; $storage[$b] = null;
$other = new SplObjectStorage;
$other[$a] = 1;
echo $storage->removeAll($other), $storage->addAll($other), "\n";
foreach ($storage as $index => $object) echo $index, json_encode($storage[$object]), "\n";
class ByName extends SplObjectStorage { function getHash($object): string { return $object->name; } }
$named = new ByName;
$named[(object) ['name' => 'x']] = 1;
echo $named[(object) ['name' => 'x']], "\n";
--EXPECT--
23
0"c"
1null
21
1
