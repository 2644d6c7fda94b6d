from rasa_joint_slu.cli.main import main

raise SystemExit(main())
