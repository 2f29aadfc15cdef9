--TEST--
dir(), glob://, owners, and lines that end in a carriage return
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }
mkdir($folder = "/tmp/minphp-" . bin2hex(random_bytes(6)));
chdir($folder);
register_shutdown_function(fn() => exec("rm -r $folder"));

touch('a.txt');
symlink('a.txt', 'link');
[$user, $group] = [fileowner('a.txt'), filegroup('a.txt')];
show(chown('a.txt', $user), chgrp('a.txt', $group), lchown('link', $user), lchgrp('link', $group));
show(chown('a.txt', 'no such user'), chgrp('php://memory', 1));
show(linkinfo('link') === lstat('link')['dev'], linkinfo('none'), diskfreespace('.') > 0);
$listing = dir('glob://*.txt');
show($listing->path, $listing->read(), $listing->read(), $listing->rewind(), $listing->read(), $listing->close());
try { $listing->read(); } catch (TypeError $error) { show($error->getMessage()); }

mkdir('before');
chdir('before');
rename("$folder/before", "$folder/after");
show(basename(getcwd()));

@ini_set('auto_detect_line_endings', '1');
show(file('data:,a%0Db%0D'), fgets(fopen('data:,a%0Db', 'r')), fgets(fopen('data:,a%0D%0Ab', 'r')));
--EXPECTF--
[true,true,true,true]

Warning: chown(): Unable to find uid for no such user in %s on line %d

Warning: chgrp(): Cannot call chgrp() for a non-standard stream in %s on line %d
[false,false]

Warning: linkinfo(): No such file or directory in %s on line %d
[true,-1,true]
["glob://*.txt","a.txt",false,null,"a.txt",null]
["Directory::read(): cannot use Directory resource after it has been closed"]
["after"]
[["a\r","b\r"],"a\r","a\r\n"]
