# How test runners say what they ran. Every entry is tried on every output, and the counts are added up.
catalog_version: 1
entries:
  - name: tap
    summaries: ['[#ℹ] pass +(?<passed>\d+)$', '[#ℹ] fail +(?<failed>\d+)$', '[#ℹ] (?:skipped|todo) +(?<skipped>\d+)$', '# \{ total: \d+(?:, pass: (?<passed>\d+))?(?:, fail: (?<failed>\d+))?']
  - name: node_test
    passed: ['^ *✔ (?<name>.+) \([\d.]+ms\)$', '^ *ok \d+ - (?<name>[^#\r\n]+)$']
  - name: jest
    summaries: ['Tests: +(?:(?<failed>\d+) failed, )?(?:(?<skipped>\d+) skipped, )?(?:\d+ todo, )?(?:(?<passed>\d+) passed, )?\d+ total$', 'No tests found\b']
  - name: vitest
    summaries: [' Tests  (?:(?<failed>\d+) failed(?: \| )?)?(?:(?<passed>\d+) passed)?.*\(\d+\)$', ' Tests  .*\b(?<skipped>\d+) skipped.*\(\d+\)$', 'No test files found']
  - name: mocha
    summaries: ['  (?<passed>\d+) passing \(\d+m?s?\)$', '  (?<failed>\d+) failing$', '^  (?<skipped>\d+) pending$']
  - name: ava
    summaries: ['  (?<passed>\d+) tests? passed$', '  (?<failed>\d+) tests? failed$', '  (?<skipped>\d+) tests? skipped$']
  - name: bun_test
    summaries: ['^ +(?<passed>\d+) pass$', '^ +(?<failed>\d+) fail$', '^ +(?<skipped>\d+) skip$']
  - name: playwright
    summaries: ['^  (?<passed>\d+) passed \([\d.]+m?s?\)$', '^  (?<failed>\d+) failed$', '^  (?<skipped>\d+) skipped$']
  - name: rspec_and_jasmine
    summaries: ['^(?<total>\d+) (?:example|spec)s?, (?<failed>\d+) failures?(?:, (?<skipped>\d+) pending)?']
  - name: pytest
    summaries:
      - '^(?:=+ )?(?:(?<failed>\d+) failed,? )?(?:(?<passed>\d+) passed,? )?(?:(?<skipped>\d+) skipped,? )?(?:\d+ [a-z ]+,? |no tests ran )*in [\d.]+s\b'
      - '\b(?<skipped>\d+) xfailed\b.* in [\d.]+s\b'
  - name: unittest
    summaries:
      - '^Ran (?<total>\d+) tests? in [\d.]+s$'
      - '^(?:OK|FAILED) \(.*skipped=(?<skipped>\d+)'
      - '^(?:OK|FAILED) \(.*expected failures=(?<skipped>\d+)'
  - name: cargo
    summaries: ['^test result: \w+\. (?<passed>\d+) passed; (?<failed>\d+) failed(?:; (?<skipped>\d+) ignored)?', 'Summary \[.*\] +\d+ tests? run: (?<passed>\d+) passed(?:.* (?<failed>\d+) failed)?']
    # A documentation test keeps its name when its line moves.
    passed: ['^test (?<name>.+?)(?: \(line \d+\))?(?: - should panic| - compile(?: fail)?)? \.\.\. ok$', '^ +PASS \[.*\] (?:\(.*?\) )?(?<name>.+)$']
    failed: ['^test (?<name>.+?)(?: \(line \d+\))?(?: - should panic| - compile(?: fail)?)? \.\.\. FAILED$']
  - name: go
    summaries: ['\[no test files\]$', '\[no tests to run\]$']
    passed: ['^ok +\t(?<name>\S+)\t(?:[\d.]+s|\(cached\))(?:\tcoverage: [^\[]*)?$', '^ *--- PASS: (?<name>\S+)']
    failed: ['^FAIL\t(?<name>\S+)\t[\d.]+s$']
  - name: maven
    summaries: ['Tests run: (?<total>\d+), Failures: (?<failed>\d+), Errors: (?<errors>\d+), Skipped: (?<skipped>\d+)$', '\] (?:No tests to run|Tests are skipped)\.$']
  - name: gradle
    summaries: ['^> Task \S*:test (?:NO-SOURCE|SKIPPED)$']
    passed: ['^> Task (?<name>\S*:test(?:\w+UnitTest)?)(?: UP-TO-DATE| FROM-CACHE)?$']
  - name: minitest
    summaries: ['^(?<total>\d+) runs, \d+ assertions, (?<failed>\d+) failures, (?<errors>\d+) errors, (?<skipped>\d+) skips']
  - name: phpunit
    summaries:
      - '^OK \((?<passed>\d+) tests?,'
      - '^Tests: (?<total>\d+), Assertions: \d+(?:, Errors: (?<errors>\d+))?(?:, Failures: (?<failed>\d+))?(?:.*Skipped: (?<skipped>\d+))?'
      - '^No tests executed!'
  - name: pest
    summaries: ['Tests: +(?:(?<failed>\d+) failed, )?(?:\d+ [a-z]+, )*(?<passed>\d+) passed \(\d+ assertions?\)']
  - name: dotnet
    summaries: ['! +- Failed: +(?<failed>\d+), Passed: +(?<passed>\d+), Skipped: +(?<skipped>\d+)', '^No test is available in ']
