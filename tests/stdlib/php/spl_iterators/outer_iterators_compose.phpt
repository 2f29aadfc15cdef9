--TEST--
Outer iterators compose
--FILE--
<?php
$all = new AppendIterator;
$all->append(new ArrayIterator([1, 2, 3]));
$all->append(new EmptyIterator);
$all->append(new ArrayIterator([4, 5]));
$odd = new CallbackFilterIterator(new InfiniteIterator($all), fn($number) => $number % 2);
$caching = new CachingIterator(new LimitIterator($odd, 1, 5));
foreach ($caching as $number) echo $number, $caching->hasNext() ? ',' : "\n";
--EXPECT--
3,5,1,3,5
