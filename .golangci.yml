version: "2"

run:
  timeout: 20m
  allow-serial-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [sufferage]
    gocognit:
      min-complexity: 30
    forbidigo:
      forbid:
        - pattern: ^math\.(Exp|Exp2|Expm1|Log|Log2|Log10|Log1p|Pow|Sin|Cos|Tan|Gamma|Lgamma|Erf|Erfinv|Cbrt|Hypot)$
          msg: differs between processors; use internal/portable
        - pattern: \.(NormFloat64|ExpFloat64)$
          msg: differs between processors; use model/random
        - pattern: ^time\.(Now|Since)$
          msg: results must not depend on the wall clock
    depguard:
      rules:
        model:
          files: ["${base-path}/model/**", "!$test"]
          deny:
            - {pkg: github.com/gridsweep/gridsweep/schedulers, desc: model imports nothing else here}
            - {pkg: github.com/gridsweep/gridsweep/runner, desc: model imports nothing else here}
            - {pkg: github.com/gridsweep/gridsweep/report, desc: model imports nothing else here}
        schedulers:
          files: ["${base-path}/schedulers/**", "!$test"]
          deny:
            - {pkg: github.com/gridsweep/gridsweep/runner, desc: schedulers import only model}
            - {pkg: github.com/gridsweep/gridsweep/report, desc: schedulers import only model}
        runner:
          files: ["${base-path}/runner/**", "!$test"]
          deny:
            - {pkg: github.com/gridsweep/gridsweep/schedulers, desc: the runner is handed its schedulers}
            - {pkg: github.com/gridsweep/gridsweep/report, desc: the report reads the runner's results}
        report:
          files: ["${base-path}/report/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/gridsweep/gridsweep/model/param
            - github.com/gridsweep/gridsweep/runner/sweep
            - github.com/gridsweep/gridsweep/runner/results
          deny:
            - {pkg: github.com/gridsweep/gridsweep/model, desc: the report never simulates}
            - {pkg: github.com/gridsweep/gridsweep/schedulers, desc: the report never simulates}
            - {pkg: github.com/gridsweep/gridsweep/runner, desc: the report reads only sweeps and results}
            - {pkg: github.com/gridsweep/gridsweep/runner/results/store, desc: the report reads only the tables}
        plumbing:
          files: ["${base-path}/internal/**", "!${base-path}/internal/sweeptest/**", "!$test"]
          deny:
            - {pkg: github.com/gridsweep/gridsweep/runner, desc: internal lies below the runner and the report}
            - {pkg: github.com/gridsweep/gridsweep/report, desc: internal lies below the runner and the report}
        front-ends:
          files: ["${base-path}/model/**", "${base-path}/schedulers/**", "${base-path}/runner/**", "${base-path}/report/**", "!$test"]
          deny:
            - {pkg: github.com/gridsweep/gridsweep/cli, desc: only main imports the front ends}
            - {pkg: github.com/gridsweep/gridsweep/sweeps, desc: only the front ends know the built-in sweeps}
            - {pkg: github.com/gridsweep/gridsweep/data, desc: only the front ends know the built-in data}
        compile-time:
          files: ["!$test"]
          deny:
            - {pkg: gonum.org/v1/gonum/stat, desc: its linear algebra takes seconds to compile; use report/stats}
        parquet:
          files: ["!${base-path}/internal/parquet/**"]
          deny:
            - {pkg: github.com/xitongsys/parquet-go, desc: internal/parquet owns Parquet}
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(model|schedulers)/
      - linters: [forbidigo]
        path: _test\.go$
      - linters: [staticcheck]
        text: unknown `embed` tag option # go-json-experiment's, and newer than the linter
