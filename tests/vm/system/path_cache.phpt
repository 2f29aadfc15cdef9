--TEST--
The cache of paths sees the script's own changes
--FILE--
<?php
function show(string ...$paths): void {
    foreach ($paths as $path) echo str_replace(getcwd(), '.', var_export(realpath($path), true)), ' ';
    echo "\n";
}
mkdir('one/deep', recursive: true);
mkdir('two');
file_put_contents('one/f.php', '<?php echo "one\n";');
file_put_contents('two/f.php', '<?php echo "two\n";');
symlink('one', 'link');
symlink('one/deep', 'down');
symlink('loop', 'loop');
show('link/f.php', 'link//./f.php', 'down/..', 'down/../f.php', 'link/', 'link/f.php/', 'link/f.php/..', 'none/../one', 'loop');
show('one' . str_repeat('/deep/..', 30) . '/f.php', '/', '/..', '//');
$entry = realpath_cache_get()[getcwd() . '/link'];
var_dump(array_keys($entry), $entry['is_dir'], basename($entry['realpath']), $entry['expires'] - time() > 100);

$through_link = getcwd() . '/link/f.php';
for ($i = 0; $i < 3; $i++) include_once $through_link;
unlink('link');
show('link/f.php');
symlink('two', 'link');
show('link/f.php');
include_once $through_link;
rename('two', 'three');
show('link/f.php', 'two', 'three');
rmdir('one/deep');
show('down', 'one/deep');
$file = tmpfile();
$name = stream_get_meta_data($file)['uri'];
var_dump(realpath($name) !== false);
fclose($file);
clearstatcache(true);
var_dump(realpath_cache_size(), realpath($name));

chdir('one');
include './f.php';
chdir('../three');
include './f.php';
var_dump(realpath_cache_size() > 0, ini_get('realpath_cache_ttl'), ini_set('realpath_cache_size', '1G'));
--EXPECT--
'./one/f.php' './one/f.php' './one' './one/f.php' './one' false false false false 
'./one/f.php' '/' '/' '/' 
array(4) {
  [0]=>
  string(3) "key"
  [1]=>
  string(6) "is_dir"
  [2]=>
  string(8) "realpath"
  [3]=>
  string(7) "expires"
}
bool(true)
string(3) "one"
bool(true)
one
false 
'./two/f.php' 
two
false false './three' 
false false 
bool(true)
int(0)
bool(false)
one
two
bool(true)
string(3) "120"
bool(false)
