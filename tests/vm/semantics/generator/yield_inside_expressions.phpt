--TEST--
Temporaries survive a yield in the middle of a call or an array
--FILE--
<?php
function joined(...$parts) { return implode('', $parts); }
function build() { for ($i = 0; $i < 500; $i++) $last = [joined("<$i", yield, '>'), $i * 0.5 + (yield)]; return $last; }
$build = build();
for ($n = 0; $build->valid(); $n++) $build->send($n);
echo json_encode($build->getReturn()), "\n";
--EXPECT--
["<499998>",1248.5]
