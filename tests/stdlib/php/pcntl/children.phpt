--TEST--
Children are forked, replaced, stopped and awaited
--FILE--
<?php
function show(...$values) { echo json_encode($values), "\n"; }
function sum() { for ($total = $n = 0; $n < 20000; ++$n) $total += $n; return $total; }
function child(Closure $work): int {
    $id = pcntl_fork();
    if ($id !== 0) return $id;
    $work();
    pcntl_exec('/bin/sh', ['-c', 'exit $CODE'], ['CODE' => 7]);
}
sum();
$id = child(function () {
    show(sum(), posix_setsid() === getmypid(), posix_setpgid(0, 0), posix_initgroups('', 0));
    show(posix_setegid(posix_getegid()), posix_setgid(posix_getgid()), posix_seteuid(posix_geteuid()), posix_setuid(posix_getuid()));
    show(pcntl_setpriority(19), pcntl_getpriority(), pcntl_setcpuaffinity(null, [$own = pcntl_getcpu()]), pcntl_getcpuaffinity() === [$own]);
    show(cli_set_process_title('worker'), cli_get_process_title(), rtrim(file_get_contents('/proc/self/cmdline'), "\0 "));
});
show(pcntl_waitpid($id, $status, 0, $usage) === $id, pcntl_wifexited($status), pcntl_wexitstatus($status), count($usage));
$id = child(fn () => posix_kill(getmypid(), SIGSTOP));
show(pcntl_wait($status, WUNTRACED) === $id, pcntl_wifstopped($status), pcntl_wstopsig($status), pcntl_wifcontinued($status));
posix_kill($id, SIGKILL);
show(pcntl_waitid(P_PID, $id, $info, WEXITED | WNOWAIT), $info['code'] === CLD_KILLED, $info['status']);
show(pcntl_waitpid($id, $status) === $id, pcntl_wifsignaled($status), pcntl_wtermsig($status));
show(pcntl_waitpid($id, $status), pcntl_strerror(pcntl_get_last_error()), pcntl_errno(), pcntl_exec('/absent'));
--EXPECTF--
[199990000,true,false,false]
[true,true,true,true]
[true,19,true,true]
[true,"worker","worker"]
[true,true,7,17]
[true,true,19,false]
[true,true,9]
[true,true,9]

Warning: pcntl_exec(): Error has occurred: (errno 2) No such file or directory in %s on line 23
[-1,"No child processes",10,false]
