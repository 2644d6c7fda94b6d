"""What a conversation says about its next message, in training and in service."""
