<?php
require __DIR__ . '/pdo_cases.inc';

time_database(new PDO('sqlite::memory:'), 20000);
