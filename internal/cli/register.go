package cli

func init() { commands = append(commands, statusCommand, mergeCommand, checkCommand) }
