--TEST--
Signals reach their handlers by dispatch or at once, and cut a sleep short
--FILE--
<?php
function show(...$values) { echo json_encode($values), "\n"; }
function handle($number, $info) { echo "got $number\n"; $GLOBALS['handled'] = true; }
function signal_soon() { return popen('sleep 0.2; kill -USR1 ' . getmypid(), 'r'); }
show(pcntl_signal(SIGUSR1, 'handle'), pcntl_signal_get_handler(SIGUSR1), pcntl_signal_get_handler(SIGUSR2), pcntl_alarm(0));
posix_kill(getmypid(), SIGUSR1);
show('before');
pcntl_signal_dispatch();
declare(ticks=1) {
    posix_kill(getmypid(), SIGUSR1);
    show('ticked');
}

show(pcntl_async_signals(true), pcntl_async_signals());
posix_kill(getmypid(), SIGUSR1);
echo "after\n";
$sender = signal_soon();
$left = sleep(20);
show($left > 5);
$sender = signal_soon();
$streams = [($pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0))[0]];
$none = null;
show(@stream_select($streams, $none, $none, 20), strtok(error_get_last()['message'], '['));
$handled = false;
$sender = signal_soon();
while (!$handled);

pcntl_signal(SIGUSR1, fn () => throw new Exception('thrown'));
try {
    posix_kill(getmypid(), SIGUSR1);
    sleep(20);
} catch (Exception $exception) {
    show($exception->getMessage());
}

pcntl_sigprocmask(SIG_BLOCK, [SIGUSR1]);
posix_kill(getmypid(), SIGUSR1);
show(pcntl_sigwaitinfo([SIGUSR1], $info), $info['pid'] === getmypid(), pcntl_sigtimedwait([SIGUSR1], $info, 0, 1000));
show(pcntl_sigprocmask(SIG_UNBLOCK, [SIGUSR1], $before), $before);
--EXPECT--
[true,"handle",0,0]
["before"]
got 10
got 10
["ticked"]
[false,true]
got 10
after
got 10
[true]
got 10
[false,"stream_select(): Unable to select "]
got 10
["thrown"]
[10,true,false]
[true,[10]]
