"""What reports say. Each module turns results into blocks, and knows no markup."""
