--TEST--
open_basedir keeps every call that takes a path inside its folders, and can only be narrowed
--FILE--
<?php
$root = __DIR__;
foreach (['in', 'in/sub', 'inner', 'out'] as $folder) mkdir("$root/$folder");
foreach (['in', 'inner', 'out'] as $folder) file_put_contents("$root/$folder/f", '<?php return 7;');
symlink('../out/f', "$root/in/link");
symlink('../out/new', "$root/in/dangling");
chdir("$root/in");
var_dump(is_file('../out/f'), ini_set('open_basedir', "$root/in"));

$warnings = [];
set_error_handler(function ($level, $message) use (&$warnings) { $warnings[] = $message; });
$calls = [
    'is_file', 'file_exists', 'stat', 'lstat', 'filesize', 'is_writable', 'file', 'readfile', 'file_get_contents',
    'md5_file', 'scandir', 'opendir', 'chdir', 'readlink', 'unlink', 'rmdir', 'mkdir', 'touch', 'disk_free_space',
    fn ($path) => fopen("file://$root/in/$path", 'w'), fn ($path) => file_put_contents($path, ''),
    fn ($path) => copy($path, 'g'), fn ($path) => copy('f', $path), fn ($path) => rename($path, 'g'),
    fn ($path) => rename('f', $path), fn ($path) => link($path, 'g'), fn ($path) => symlink($path, 'g'),
    fn ($path) => symlink('f', $path), fn ($path) => chmod($path, 0), fn ($path) => tempnam($path, ''),
    fn ($path) => include "./$path", fn ($path) => error_log('', 3, $path), fn ($path) => ini_set('error_log', $path),
    fn ($path) => ini_set('sys_temp_dir', $path), fn ($path) => Co\System::readFile($path, LOCK_EX),
];
foreach (['../out/f', '../inner/f', 'sub/../../out/f', 'link', 'dangling'] as $path) {
    foreach ($calls as $number => $call) {
        $warnings = [];
        if ($call($path) !== false || !str_contains($warnings[0] ?? '', 'open_basedir')) echo "$number let $path by\n";
    }
}
restore_error_handler();

var_dump(fopen('link', 'r'), realpath('link'));
try { new DirectoryIterator('../out'); } catch (UnexpectedValueException $error) { echo $error->getMessage(), "\n"; }
echo json_encode([glob('../*/f'), glob('*'), include 'f', mkdir('sub/a/b', recursive: true), (bool) tmpfile()]), "\n";

foreach (['', ':', $root, '..', "sub:$root/out", 'link'] as $wider) var_dump(ini_set('open_basedir', $wider));
ini_set('open_basedir', 'sub');
ini_restore('open_basedir');
echo json_encode([@is_file('f'), chdir('sub/a'), chdir('..'), @chdir('..')]), "\n";
--EXPECTF--
bool(true)
string(0) ""

Warning: fopen(): open_basedir restriction in effect. File(link) is not within the allowed path(s): (%s/in) in %s

Warning: fopen(link): Failed to open stream: Operation not permitted in %s

Warning: realpath(): open_basedir restriction in effect. File(%s/out/f) is not within the allowed path(s): (%s/in) in %s
bool(false)
bool(false)
DirectoryIterator::__construct(): open_basedir restriction in effect. File(../out) is not within the allowed path(s): (%s/in)
[["..\/in\/f"],["f","sub"],7,true,true]
bool(false)
bool(false)
bool(false)
bool(false)
bool(false)
bool(false)
[false,true,true,false]
