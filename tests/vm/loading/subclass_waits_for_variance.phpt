--TEST--
A class that is loaded for a check of its parent loads what the other checks need
--FILE--
<?php
spl_autoload_register(function ($name) {
    if ($name === 'Base') {
        class Base { function first(): Node {} function second(): Node {} }
    } elseif ($name === 'Node') {
        class Node extends Base { function first(): Leaf {} function second(): Branch {} }
    } elseif ($name === 'Leaf') {
        class Leaf extends Node {}
    } else {
        class Branch extends Node {}
    }
    echo "$name is declared\n";
});
new Node;
?>
--EXPECT--
Base is declared
Branch is declared
Leaf is declared
Node is declared
