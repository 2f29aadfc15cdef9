--TEST--
The posix functions tell of the process, its users and its files
--FILE--
<?php
function show(...$values) { echo json_encode($values), "\n"; }
show(posix_getpid() === getmypid(), posix_getppid() >= 0, posix_getpgrp() === posix_getpgid(0), posix_getsid(0) >= 0);
show(posix_kill(getmypid(), 0), posix_kill(getmypid(), 999), posix_strerror(posix_get_last_error()), posix_errno());
$user = posix_getpwuid(posix_geteuid());
$group = posix_getgrgid(posix_getegid());
show(array_keys($user), posix_getpwnam($user['name']) === $user, posix_getgrnam($group['name']) === $group, posix_getpwnam('no such'));
show(posix_getuid() === $user['uid'], posix_getgid() === $group['gid'], is_array(posix_getgroups()), posix_getlogin() !== null);
show(array_keys(posix_uname()), array_keys(posix_times()), posix_ctermid(), posix_sysconf(POSIX_SC_CLK_TCK));
show(count(posix_getrlimit()), posix_getrlimit(POSIX_RLIMIT_CORE)[0] === posix_getrlimit()['soft core'], posix_setrlimit(999, 1, 1));
chdir(__DIR__);
show(posix_getcwd() === __DIR__, posix_mkfifo('pipe', 0600), filetype('pipe'), posix_mknod('plain', POSIX_S_IFREG | 0600));
show(posix_access('plain', POSIX_R_OK), posix_eaccess('plain', POSIX_X_OK), posix_access('absent'), posix_errno());
$file = fopen('plain', 'r');
show(posix_isatty($file), posix_ttyname($file), posix_pathconf('.', POSIX_PC_PATH_MAX), posix_fpathconf($file, POSIX_PC_PATH_MAX));
show(unlink('pipe'), unlink('plain'), posix_isatty(fopen('php://memory', 'r')));
--EXPECTF--
[true,true,true,true]
[true,false,"Invalid argument",22]
[["name","passwd","uid","gid","gecos","dir","shell"],true,true,false]
[true,true,true,true]
[["sysname","nodename","release","version","machine","domainname"],["ticks","utime","stime","cutime","cstime"],"\/dev\/tty",100]
[20,true,false]
[true,true,"fifo",true]
[true,false,false,2]
[false,false,4096,4096]

Warning: posix_isatty(): Could not use stream of type 'MEMORY' in %s on line 16
[true,true,false]
