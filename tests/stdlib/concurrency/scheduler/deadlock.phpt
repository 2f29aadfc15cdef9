--TEST--
Tasks that join each other are reported with their places
--FILE--
<?php
function join_other(&$other) {
    yield $other;
}
$s = new Scheduler();
$a = $s->spawn(join_other($b));
$b = $s->spawn(join_other($a));
$s->run();
echo "never\n";
--EXPECTF--
Fatal error: %Adeadlock%Aat %s:3%Aat %s:3%AScheduler->run()%A on line 8
