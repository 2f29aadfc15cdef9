<?php
// It writes only tar and zip files, which phar.readonly allows. They take the same paths as PHP's own format.
require __DIR__ . '/timing.php';

$folder = sys_get_temp_dir() . '/phar-bench-' . getmypid();
mkdir("$folder/source", 0777, true);
for ($i = 0; $i < 1000; $i++) {
    file_put_contents("$folder/source/$i.php", "<?php return $i; // " . str_repeat("line $i ", 300));
}
$serial = 0;
$build = function (string $extension) use ($folder, &$serial): PharData {
    $archive = new PharData("$folder/" . ++$serial . ".$extension");
    $archive->buildFromDirectory("$folder/source");
    return $archive;
};
$zip = $build('zip');
$zip->compressFiles(Phar::GZ);
$tar = $build('tar');

time_case('build', function () use ($build): void {
    for ($i = 0; $i < 4; $i++) $build('tar');
});
time_case('read-entries', function () use ($tar): void {
    for ($i = 0; $i < 40_000; $i++) file_get_contents("phar://{$tar->getPath()}/" . $i % 1000 . '.php');
});
time_case('stat-entries', function () use ($tar): void {
    for ($i = 0; $i < 100_000; $i++) is_file("phar://{$tar->getPath()}/" . $i % 2000 . '.php');
});
time_case('open-and-read-compressed', function () use ($zip, $folder, &$serial): void {
    for ($round = 0; $round < 8; $round++) {
        copy($zip->getPath(), $path = "$folder/" . ++$serial . '.zip');
        foreach (new PharData($path) as $entry) $entry->getContent();
    }
});
time_case('extract', function () use ($tar, $folder, &$serial): void {
    for ($i = 0; $i < 4; $i++) $tar->extractTo("$folder/" . ++$serial);
});
exec('rm -r ' . escapeshellarg($folder));
