--TEST--
The directory iterators and SplFileInfo work on patterns and on a script's wrapper
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
class Tree {
    const FOLDERS = ['tree://top' => ['.', 'a.txt', 'sub'], 'tree://top/sub' => ['b.txt']];
    public $context;
    private array $names;
    public function dir_opendir($url) { return (bool) ($this->names = self::FOLDERS[$url] ?? []); }
    public function dir_readdir() { $name = current($this->names); next($this->names); return $name; }
    public function dir_rewinddir() { return (bool) reset($this->names); }
    public function url_stat($url) {
        if (str_ends_with($url, 'bad')) throw new DomainException('from the wrapper');
        if (str_ends_with($url, 'gone')) return false;
        return ['mode' => isset(self::FOLDERS[$url]) ? 040755 : 0100644, 'size' => strlen($url)];
    }
}
stream_wrapper_register('tree', Tree::class);
$walk = new RecursiveIteratorIterator(new RecursiveDirectoryIterator('tree://top', FilesystemIterator::SKIP_DOTS));
foreach ($walk as $path => $info) echo $path, ' ', $walk->getSubPathname(), ' ', $info->getSize(), "\n";
show(fn () => (new SplFileInfo('tree://bad'))->getSize());
show(fn () => (new SplFileInfo('tree://gone'))->getSize());
$matches = new GlobIterator(substr(__FILE__, 0, -1) . '[' . substr(__FILE__, -1) . ']');
show(fn () => [count($matches), $matches->key() === __FILE__, $matches->getPath() === __DIR__]);
show(fn () => iterator_to_array(new GlobIterator(__DIR__ . '/*.nothing')));
--EXPECT--
tree://top/a.txt a.txt 16
tree://top/sub/b.txt sub/b.txt 20
DomainException: from the wrapper
RuntimeException: SplFileInfo::getSize(): stat failed for tree://gone
[1,true,true]
[]
