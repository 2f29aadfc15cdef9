--TEST--
A stack indexes and iterates from its top, and keeps its direction
--FILE--
<?php
$stack = new SplStack;
foreach (['a', 'b', 'c'] as $letter) $stack->push($letter);
$stack->add(1, 'x');
foreach ($stack as $index => $letter) echo "$index=$letter ";
echo $stack[0], "\n";
try { $stack->setIteratorMode(SplStack::IT_MODE_FIFO); } catch (RuntimeException $e) { echo $e->getMessage(), "\n"; }
try { (new SplStack)->pop(); } catch (RuntimeException $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
3=c 2=b 1=x 0=a c
Iterators' LIFO/FIFO modes for SplStack/SplQueue objects are frozen
Can't pop from an empty datastructure
