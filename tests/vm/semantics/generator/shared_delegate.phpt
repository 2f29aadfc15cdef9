--TEST--
Two generators can delegate to one
--FILE--
<?php
function source() { for ($i = 0; $i < 1000; $i++) yield $i; return 'end'; }
function relay($source) { yield yield from $source; }
$source = source();
$relays = [relay($source), relay($source)];
for ($i = 0; $i < 1000; $i++) { $last = $relays[$i % 2]->current(); $relays[$i % 2]->next(); }
echo $last, ' ', $relays[1]->current(), "\n";
--EXPECT--
999 end
