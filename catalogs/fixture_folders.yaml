# Folders of test data. What lies in one is no project, chart, workload or Dockerfile.
catalog_version: 1
entries:
  - name: fixtures
  - name: __fixtures__
  - name: testdata
  - name: test-fixtures
  - name: __mocks__
  - name: __tests__
