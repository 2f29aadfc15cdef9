--TEST--
A channel keeps its order as it grows, and a cancelled waiter takes nothing
--FILE--
<?php
$channel = new chan(100);
$taken = [];
for ($i = 0; $i < 12; $i++) {
    $channel->push($i);
    if ($i % 3 === 0) $taken[] = $channel->pop();
}
while (!$channel->isEmpty()) $taken[] = $channel->pop();
echo implode(' ', $taken), "\n";
$first = go(function () use ($channel) { var_dump($channel->pop(), $channel->errCode === SWOOLE_CHANNEL_CANCELED); });
go(function () use ($channel) { echo $channel->pop(), "\n"; });
Co::cancel($first);
$channel->push('for the second');
--EXPECT--
0 1 2 3 4 5 6 7 8 9 10 11
bool(false)
bool(true)
for the second
