<?php
// Three workers share the jobs in a channel. If one of them threw, the group would cancel the others and rethrow.

use Minphp\TaskGroup;
use Swoole\Coroutine\Channel;

/** @return array<string, int> */
function work(Channel $pages): array
{
    $lengths = [];
    while (($page = $pages->pop()) !== false) {
        usleep(10_000);  // Stands for a download: only this worker waits.
        $lengths[$page] = strlen($page);
    }
    return $lengths;
}

$pages = new Channel(2);
$workers = new TaskGroup();
for ($started = 0; $started < 3; $started++) {
    $workers->go(work(...), $pages);
}

foreach (['about', 'blog', 'contact', 'downloads', 'faq', 'home', 'imprint'] as $page) {
    $pages->push($page);  // Waits while the workers are behind.
}
$pages->close();

$lengths = array_merge(...$workers->wait());
ksort($lengths);
foreach ($lengths as $page => $length) {
    echo "$page: $length\n";
}
