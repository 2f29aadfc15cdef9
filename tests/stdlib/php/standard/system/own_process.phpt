--TEST--
A script learns of its file and its process
--FILE--
<?php
$file = stat(__FILE__);
var_dump([getmyuid(), getmygid(), getmyinode(), getlastmod()] === [$file['uid'], $file['gid'], $file['ino'], $file['mtime']]);
var_dump(get_current_user() === trim(shell_exec('id -un')), count(sys_getloadavg()), proc_nice(0));
echo implode(' ', array_keys(getrusage())), "\n";
var_dump(getrusage()['ru_maxrss'] > 0, cli_get_process_title());
--EXPECT--
bool(true)
bool(true)
int(3)
bool(true)
ru_oublock ru_inblock ru_msgsnd ru_msgrcv ru_maxrss ru_ixrss ru_idrss ru_minflt ru_majflt ru_nsignals ru_nvcsw ru_nivcsw ru_nswap ru_utime.tv_usec ru_utime.tv_sec ru_stime.tv_usec ru_stime.tv_sec
bool(true)
string(0) ""
