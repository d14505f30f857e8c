services:
  - type: web
    name: codenames-lab
    runtime: docker
    plan: standard # 2 GB. The free plan has no disk, and would lose every answer.
    autoDeployTrigger: "off" # a deploy stops the app, so choose its moment
    healthCheckPath: /_stcore/health
    disk:
      name: data
      mountPath: /data
      sizeGB: 5
    envVars:
      - key: CODENAMES_LAB_PASSWORD
        generateValue: true
      - key: FORWARDED_ALLOW_IPS
        value: 10.0.0.0/8 # Render's private network, from which its proxy connects
