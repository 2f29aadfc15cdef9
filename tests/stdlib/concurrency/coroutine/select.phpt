--TEST--
select() takes a case that is ready, waits for one, or times out
--FILE--
<?php
use function Minphp\select;
[$numbers, $words] = [new chan(), new chan()];
$show = fn($outcome) => print json_encode($outcome) . "\n";
$show(select([$numbers, $words], 0));
$show(select([$numbers, $words], 0.001));
go(function () use ($words) { usleep(1000); $words->push('hello'); });
$show(select(['n' => $numbers, 'w' => $words]));
echo $numbers->stats()['consumer_num'], "\n";
$show(select(['send' => [$numbers, 1]]));
go(function () use ($numbers) { usleep(1000); echo $numbers->pop(), "\n"; });
$show(select(['send' => [$numbers, 2], 'w' => $words]));
Swoole\Event::wait();
$words->close();
$show(select([$words]));
$chosen = [];
for ($i = 0; $i < 100; $i++) $chosen[select([$words, $words])[0]] = true;
echo count($chosen), "\n";
try { select([1]); } catch (TypeError $e) { echo $e->getMessage(); }
--EXPECT--
null
null
["w","hello",true]
0
["send",null,true]
["send",null,true]
1
[0,null,false]
2
Minphp\select(): Argument #1 ($cases) must contain only channels and [channel, value] pairs
