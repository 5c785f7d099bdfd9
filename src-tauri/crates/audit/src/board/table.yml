# The default of .localdost/board.yml. A rule holds for a changed file that matches one of its paths
# and, where it lists mentions, whose changed lines or path hold one of those words.
rules:
  - paths: &backend
      - "**/{backend,server,api,routers,routes,controllers,handlers,services,repos,repositories,internal,cmd,pkg}/**/*.{py,go,rs,java,kt,cs,php,rb,ts,js,mjs,ex,scala}"
      - "**/{controller,handler,service,repository,middleware,middlewares,auth}/**/*.{py,go,rs,java,kt,cs,php,rb,ts,js,mjs,ex,scala}"
      - "**/{views,urls,serializers}.py"
      - "**/server.{py,go,ts,js,mjs}"
      - "**/backend/**"
    auditors: [code-reviewer, security-auditor, performance-auditor, architecture-reviewer]
  - paths: *backend
    mentions:
      [counter, quota, increment, gather, Promise.all, go func, spawn, thread, lock, mutex, background,
       celery, queue, session, pool, fetch, requests, httpx, axios, retry, timeout]
    auditors: [reliability-auditor]
  - paths: ["**/backend/models/**", "**/{server,app,src,db}/**/models/**", "**/models.py"]
    auditors: [architecture-reviewer, performance-auditor]
  - paths: ["**/{alembic,migrations,migrate}/**", "**/*.prisma"]
    auditors: [architecture-reviewer, performance-auditor, production-readiness-analyst]
  - paths: ["**/tools/ai/**", "**/{llm,agents}/**"]
    auditors: &ai [code-reviewer, security-auditor, architecture-reviewer, reliability-auditor]
  - paths: ["**/*.{py,ts,js,mjs}"]
    mentions: [langchain, langgraph]
    auditors: *ai
  - paths: ["**/frontend/**", "**/*.{tsx,jsx,vue,svelte,astro,html,css,scss}"]
    auditors: [code-reviewer, accessibility-auditor, performance-auditor]
  - paths:
      - "**/{docker,helm,charts,deploy,k8s,terraform}/**"
      - "**/{Dockerfile*,docker-compose*,compose.y*ml,Chart.yaml}"
      - "**/{backend,server}/{tasks,jobs,workers}/**"
      - "**/routers/controls/**"
    auditors: [reliability-auditor, production-readiness-analyst]
  - paths:
      - "**/{requirements*.txt,pyproject.toml,package.json,go.mod,Cargo.toml,pom.xml,build.gradle*,Gemfile,composer.json}"
    auditors: [dependency-auditor, security-auditor]
