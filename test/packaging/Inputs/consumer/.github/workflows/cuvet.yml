on: pull_request
permissions:
  contents: read
  security-events: write
jobs:
  cuvet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./third_party/cuvet
        with:
          diff: ${{ github.event.pull_request.base.sha }}
          sarif: cuvet.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: cuvet.sarif
