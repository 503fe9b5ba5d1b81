from mkdocs_agent_memory.cli import main

if __name__ == "__main__":
    main(prog_name="agent-memory")
