<?php
require __DIR__ . '/timing.php';

$form = ['age' => '42', 'mail' => 'ann@example.org', 'site' => 'https://example.org/a?b=1', 'note' => '<b>Tom & "Jerry"</b>'];
$rules = ['age' => ['filter' => FILTER_VALIDATE_INT, 'options' => ['min_range' => 1]], 'mail' => FILTER_VALIDATE_EMAIL,
    'site' => FILTER_VALIDATE_URL, 'note' => FILTER_SANITIZE_SPECIAL_CHARS];
$page = str_repeat("{$form['note']} costs 1,234.50\n", 30_000);

time_case('scalars', function (): void {
    for ($i = 0; $i < 1_000_000; ++$i) filter_var('1234', FILTER_VALIDATE_INT) && filter_var('yes', FILTER_VALIDATE_BOOL);
});
time_case('form', function () use ($form, $rules): void {
    for ($i = 0; $i < 150_000; ++$i) filter_var_array($form, $rules);
});
time_case('sanitize-large', function () use ($page): void {
    for ($i = 0; $i < 15; ++$i) filter_var($page, FILTER_SANITIZE_SPECIAL_CHARS) && filter_var($page, FILTER_SANITIZE_NUMBER_INT);
});
